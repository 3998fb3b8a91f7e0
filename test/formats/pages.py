"""Ways to look at the HTML report in a browser. All but `find` work in Firefox too."""

KEYS = {"Tab": "\ue004", "Enter": "\ue007", "Shift": "\ue008", "Esc": "\ue00c", "End": "\ue010",
        "Home": "\ue011", "Left": "\ue012", "Up": "\ue013", "Right": "\ue014", "Down": "\ue015"}


def find(browser, selector):
    return browser.find_element("css selector", selector)


def each(browser, selector, expression):
    return browser.execute_script(
        f"return [...document.querySelectorAll(arguments[0])].map(node => {expression})", selector)


def texts(browser, selector):
    return each(browser, selector, "node.textContent")


def boxes(browser, selector):
    return each(browser, selector, "node.getBoundingClientRect().toJSON()")


def gpu_column(browser):
    return texts(browser, "#rows td:nth-child(2)")


def selected(browser):
    return tuple(each(browser, "#from, #to", "Number(node.value)"))


def focus(browser, selector):
    browser.execute_script("document.querySelector(arguments[0]).focus()", selector)


def focused(browser):
    return browser.execute_script(
        "return document.activeElement.id || document.activeElement.textContent")


def press(browser, *chords):
    """Such as "Shift+Right"."""
    actions = []
    for chord in chords:
        keys = [KEYS.get(key, key) for key in chord.split("+")]
        actions += [{"type": "keyDown", "value": key} for key in keys]
        actions += [{"type": "keyUp", "value": key} for key in reversed(keys)]
    browser.execute("actions", {"actions": [{"type": "key", "id": "keys", "actions": actions}]})


def drag(browser, first, last, bins=40):
    """For bins of equal width."""
    each(browser, "#gpu", "node.scrollIntoView({block: 'center'})")
    (chart,), axis = boxes(browser, "#gpu svg"), 52
    start, end = ({"type": "pointerMove", "duration": 0, "y": int(chart["y"] + 50),
                   "x": int(chart["x"] + axis + (at + 0.5) * (chart["width"] - axis) / bins)}
                  for at in (first, last))
    browser.execute("actions", {"actions": [{"type": "pointer", "id": "mouse", "actions": [
        start, {"type": "pointerDown", "button": 0}, end, {"type": "pointerUp", "button": 0}]}]})


def open_in_frame(browser, page, width):
    """Browsers refuse a window as narrow as a phone's."""
    holder = page.with_name("holder.html")
    holder.write_text(f'<iframe src="{page.name}" width={width} height=800 frameborder=0></iframe>')
    browser.get(holder.as_uri())
    browser.execute("switchToFrame", {"id": 0})
