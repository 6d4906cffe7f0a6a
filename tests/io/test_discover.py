from builders import write_fits

from burstwatch.io.discover import find_files


def test_folder_gives_fits_by_name_or_content(tmp_path):
    (tmp_path / "day").mkdir()
    (tmp_path / "day" / "loop").symlink_to(tmp_path)
    wanted = [write_fits(tmp_path / name) for name in ("a.FITS", "b.fit (1).gz", "day/c.fit.gz", "no_extension")]
    for name in "broken.fit", "notes.txt", "._a.fit", "a.fit.gz.png":
        (tmp_path / name).write_text("text")
    files, problems = find_files([tmp_path, wanted[0]])
    assert sorted(files) == sorted([*wanted, tmp_path / "broken.fit"])
    assert problems == []


def test_empty_folder_is_a_problem(tmp_path):
    assert [problem.cause for problem in find_files([tmp_path])[1]] == ["the folder holds no FITS files"]
