"""Pascal VOC: an XML file for each picture, beside it or in `Annotations/`. A difficult object is a doubtful region.

Corners are taken as pixel edges, as LabelImg writes them.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from xml.etree import ElementTree

from burstwatch.core.errors import FileError
from burstwatch.datasets.formats.split_names import UNSPLIT, split_called
from burstwatch.datasets.labels import Entry, Label, picture_entry
from burstwatch.io.documents import read_lines, write_text

CORNERS = "xmin", "ymin", "xmax", "ymax"


def find_splits(folder: Path) -> dict[str, list[Path]]:
    """The annotation files of each split, in the standard layout."""
    splits = {
        split_called(path.stem): [folder / "Annotations" / f"{name}.xml" for name in read_lines(path)]
        for path in folder.glob("ImageSets/Main/*.txt")
        if split_called(path.stem)
    }
    return splits or {UNSPLIT: sorted(folder.glob("Annotations/*.xml"))}


def read(path: Path) -> Entry:
    try:
        root = ElementTree.parse(path).getroot()
    except (OSError, ElementTree.ParseError) as error:
        raise FileError(path, f"cannot be read as XML: {error}") from error
    labels = {}
    for number, item in enumerate(root.findall("object"), 1):
        try:
            x0, y0, x1, y1 = (float(item.findtext(f"bndbox/{name}", "")) for name in CORNERS)
        except ValueError:
            raise FileError(path, f"object {number}: its bndbox needs the numbers {', '.join(CORNERS)}") from None
        sure = item.findtext("difficult", "").strip() != "1"
        labels[f"object {number}"] = Label(item.findtext("name", ""), x0, y0, x1, y1, sure)
    pictures = path.parent.with_name("JPEGImages") if path.parent.name == "Annotations" else path.parent
    width, height = (root.findtext(f"size/{name}", "").strip() for name in ("width", "height"))
    size = (int(width), int(height)) if width.isdecimal() and height.isdecimal() else None
    return picture_entry(pictures / root.findtext("filename", "").strip(), path, labels, size)


def write(entries: Sequence[Entry], folder: Path, split: str) -> None:
    for entry in entries:
        assert entry.size
        size = {"width": entry.size[0], "height": entry.size[1], "depth": 3}
        root = _element("annotation", {"filename": entry.path.name, "size": size})
        for label in entry.labels:
            box = {name: round(value, 3) for name, value in zip(CORNERS, label.corners, strict=True)}
            root.append(_element("object", {"name": label.type, "difficult": int(not label.sure), "bndbox": box}))
        ElementTree.indent(root)
        write_text(folder / "Annotations" / f"{entry.path.stem}.xml", ElementTree.tostring(root, "unicode"))
    write_text(folder / "ImageSets" / "Main" / f"{split}.txt", "".join(f"{entry.path.stem}\n" for entry in entries))


def _element(tag: str, content: object) -> ElementTree.Element:
    element = ElementTree.Element(tag)
    if isinstance(content, Mapping):
        element.extend(_element(*child) for child in content.items())
    else:
        element.text = str(content)
    return element
