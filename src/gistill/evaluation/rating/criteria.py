"""What is rated, on which scale, and under which headings."""

# Headings are English on every sheet: a CSV in the wrong code page turns Chinese into question marks.
CRITERIA = {"relevance": "Relevance", "non_redundancy": "Non-redundancy", "readability": "Readability"}
ITEM = "Item"
HEADINGS = (ITEM, "Document", "Part", "Text", *CRITERIA.values())
SCALE = range(1, 6)
