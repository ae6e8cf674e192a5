"""Reading window frames off the screen."""

_CORNERS = "╭╮╰╯"


def frames(client):
    """The x, y, width and height of each frame whose top and right edges are in plain view."""
    rows = [[cell.text for cell in row] for row in client.screen().cells]
    found = []
    for y, row in enumerate(rows):
        for x in (x for x, text in enumerate(row) if text == "╭"):
            right = next((at for at in range(x + 1, len(row)) if row[at] in set(_CORNERS)), x)
            edge = [below[right] for below in rows[y + 1 :]]
            height = next((at for at, text in enumerate(edge) if text != "│"), None)
            if row[right] == "╮" and height is not None and edge[height] == "╯":
                found.append((x, y, right + 1 - x, height + 2))
    return sorted(found)


def wait_for_frames(client, *expected):
    client.wait_for(lambda t: frames(t) == sorted(expected))


def wait_for_frame(client, *frame):
    client.wait_for(lambda t: frame in frames(t))


def wait_for_places(client, **places):
    """Until each word is in the top left cell of the window whose corner is given."""
    client.wait_for(lambda t: all(t.find(w) == (x + 1, y + 1) for w, (x, y) in places.items()))


def mark(client, word):
    """Leave a word in the focused pane's top left cell, by which to know it."""
    client.type(f"clear; echo {word}\r")
    client.wait_for(lambda t: f"│{word} " in t.text and f"echo {word}" not in t.text)
