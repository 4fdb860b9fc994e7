"""Chooses a camera by name, or takes a phone's stream address."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QDialogButtonBox, QFormLayout, QLineEdit, QRadioButton, QWidget

from cardsight.gui.dialogs.asking import Dialog
from cardsight.gui.dialogs.helping import GuideDialog
from cardsight.gui.theme import button, label
from cardsight.vision import cameras
from cardsight.vision.cameras import HIDDEN, Source
from cardsight.vision.frames import SourceError


class CameraDialog(Dialog):
    def __init__(self, parent: QWidget, remembered: str, chosen: Callable[[Source], object]) -> None:
        super().__init__(parent, "Choose a camera", yes="Use it")
        self.setMinimumWidth(560)
        self._chosen = chosen
        self._cameras = {QRadioButton(camera.name.replace("&", "&&")): camera for camera in cameras.list_cameras()}
        self._stream = QRadioButton("A phone or a network camera")
        for option in (
            (*self._cameras, self._stream) if self._cameras else (label("No camera is plugged in."), self._stream)
        ):
            self.body.addWidget(option)
        named = [option for option, camera in self._cameras.items() if camera.name == remembered]
        saved = remembered if "://" in remembered else ""
        (self._stream if saved else [*named, *self._cameras, self._stream][0]).setChecked(True)
        self.address = QLineEdit(saved, placeholderText="http://192.168.1.20:8080/video")
        self.password = QLineEdit(echoMode=QLineEdit.EchoMode.Password, placeholderText="If it has one; never saved")
        self._whole = ""  # the address as it was given, before its password was hidden
        self._length = len(saved)
        form = QFormLayout()
        form.setContentsMargins(24, 0, 0, 0)
        form.addRow("Address", self.address)
        form.addRow("Password", self.password)
        self.body.addLayout(form)
        self.address.textEdited.connect(self._edited)
        self.address.editingFinished.connect(self._hide_password)
        guide = button("How to use a phone", lambda: GuideDialog(self).open())
        self.buttons.addButton(guide, QDialogButtonBox.ButtonRole.HelpRole)
        if self._stream.isChecked():
            (self.password if HIDDEN in saved else self.address).setFocus()

    def _edited(self, text: str) -> None:
        self._stream.setChecked(True)
        if len(text) > self._length + 1:  # pasted; while it is typed, nobody can tell where a password will end
            self._hide_password()
        self._length = len(self.address.text())

    def _hide_password(self) -> None:
        text = self.address.text()
        if (password := cameras.password_in(text)) and HIDDEN not in text:
            self._whole = text
            self.password.setText(password)
            self.address.setText(cameras.redact(text))

    def agree(self) -> None:
        if camera := next((camera for option, camera in self._cameras.items() if option.isChecked()), None):
            self._chosen(cameras.camera_source(camera))
            return
        self._hide_password()
        address, password = self.address.text(), self.password.text()
        if (address, password) == (cameras.redact(self._whole), cameras.password_in(self._whole)):
            address = self._whole
        elif HIDDEN in address and not password:
            raise SourceError("This stream needs its password, which is never saved.")
        else:
            address = cameras.with_password(address, password)
        self._chosen(cameras.stream_source(address))
