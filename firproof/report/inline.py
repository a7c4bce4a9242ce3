"""matplotlib's SVG documents, made fit to stand side by side in one page."""

from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, fromstring, tostring

from markupsafe import Markup


@dataclass
class InlineImages:
    """Each glyph, marker and clip is kept once for the whole page, so that no id repeats."""

    _shared: dict[str, Element] = field(default_factory=dict)

    def add(self, document: str, label: str) -> Markup:
        """The image as an element, which a screen reader announces as `label`."""
        root = fromstring(document)
        for element in root.iter():
            # HTML knows SVG without namespaces, and their addresses look like links.
            element.tag = _local(element.tag)
            element.attrib = {_local(key): " ".join(v.split()) for key, v in element.items()}
            element.text = element.tail = None
        for parent in list(root.iter()):
            for child in [child for child in parent if child.tag in ("defs", "metadata")]:
                self._shared |= {item.attrib["id"]: item for item in child if "id" in item.attrib}
                parent.remove(child)
        for element in root.iter():
            element.attrib.pop("id", None)
        root.attrib |= {"role": "img", "aria-label": label}
        return Markup(tostring(root, encoding="unicode"))

    def definitions(self) -> Markup:
        """What the images added so far refer to."""
        return Markup("".join(tostring(item, encoding="unicode") for item in self._shared.values()))


def _local(name: str) -> str:
    return name.rpartition("}")[2]
