"""Shows a label that changes every frame, drawn by GTK's GL renderer, until stopped."""

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk  # noqa: E402


def count(label, clock):
    label.set_text(f"Frame {clock.get_frame_counter()}")
    return GLib.SOURCE_CONTINUE


window = Gtk.Window(child=Gtk.Label())
window.get_child().add_tick_callback(count)
window.present()
GLib.MainLoop().run()
