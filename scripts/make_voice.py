"""Make the voice's audio files: python -m scripts.make_voice

Needs the ``voice`` extra, and fetches Piper's en_US-ljspeech-medium from huggingface.co.
Files that exist are kept, and those of phrases that are gone are removed.
"""

from __future__ import annotations

from pathlib import Path

import av
import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from piper import PiperVoice, SynthesisConfig

from session.display.phrases import audio_file, every_phrase

FOLDER = Path(__file__).parents[1] / "web" / "static" / "voice"
_MODEL = ("rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx")
_STRETCH = {False: 0.95, True: 1.25}  # times the model's own length, by whether it is for beginners
_SHORT_STRETCH = 1.15  # the model learned from sentences, and clips a word that stands alone
_BETWEEN_SENTENCES = 0.18  # seconds
_SILENCE, _MARGIN = 0.006, 0.04  # the level that counts as sound, and the seconds kept around it
_BITS_A_SECOND = 32_000


def _trimmed(sound: NDArray[np.float32], rate: int) -> NDArray[np.float32]:
    loud, margin = np.flatnonzero(np.abs(sound) > _SILENCE), int(_MARGIN * rate)
    return sound[max(loud[0] - margin, 0) : loud[-1] + 2 * margin]


def speak(voice: PiperVoice, phrase: str, slowly: bool) -> NDArray[np.float32]:
    stretch = _STRETCH[slowly] * (1 if " " in phrase else _SHORT_STRETCH)
    config = SynthesisConfig(length_scale=stretch, noise_scale=0.4, noise_w_scale=0.4, volume=0.9)
    rate = voice.config.sample_rate
    pause = np.zeros(int(_BETWEEN_SENTENCES * stretch * rate), np.float32)
    text = phrase if not phrase[-1].isalpha() else f"{phrase}."
    sentences = [_trimmed(each.audio_float_array, rate) for each in voice.synthesize(text, config)]
    return np.concatenate([part for sentence in sentences for part in (pause, sentence)][1:])


def write_mp3(path: Path, sound: NDArray[np.float32], rate: int) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w") as file:
        stream = file.add_stream("mp3", rate, layout="mono", bit_rate=_BITS_A_SECOND)
        frame = av.AudioFrame.from_ndarray(sound[None], "fltp", "mono")
        frame.sample_rate = rate
        file.mux([*stream.encode(frame), *stream.encode()])


def main() -> None:
    repository, model = _MODEL
    voice = PiperVoice.load(*(hf_hub_download(repository, model + end) for end in ("", ".json")))
    wanted = {
        FOLDER / audio_file(phrase, slowly): (phrase, slowly)
        for phrase in sorted(every_phrase())
        for slowly in (False, True)
    }
    for path in set(FOLDER.glob("*/*.mp3")) - set(wanted):
        path.unlink()
    for path, (phrase, slowly) in wanted.items():
        if not path.exists():
            write_mp3(path, speak(voice, phrase, slowly), voice.config.sample_rate)
    print(f"{len(wanted)} files are in {FOLDER}.")


if __name__ == "__main__":
    main()
