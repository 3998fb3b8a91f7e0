"""Ways to look at the HTML report in a browser."""


def find(browser, selector):
    return browser.find_element("css selector", selector)


def texts(browser, selector):
    return browser.execute_script(
        "return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)",
        selector)


def gpu_column(browser):
    return texts(browser, "#rows td:nth-child(2)")


def drag(browser, first, last, bins=40):
    from selenium.webdriver import ActionChains
    chart = find(browser, "#gpu svg")
    width, axis = chart.size["width"], 44
    start, end = (int(axis + (at + 0.5) * (width - axis) / bins - width / 2)
                  for at in (first, last))
    (ActionChains(browser, duration=0).move_to_element_with_offset(chart, start, 0)
     .click_and_hold().move_to_element_with_offset(chart, end, 0).release().perform())
