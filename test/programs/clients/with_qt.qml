// Spins a square until stopped.
import QtQuick

Window {
    width: 128
    height: 128
    visible: true

    Rectangle {
        anchors.fill: parent
        color: "green"
        NumberAnimation on rotation { from: 0; to: 90; loops: Animation.Infinite }
    }
}
