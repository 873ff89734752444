"""What a run is asked to do, and whether its output may be written."""

import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from gistill.errors import GistillError
from gistill.files.disk import digest_of, reading
from gistill.files.documents import Input
from gistill.files.journal import AFRESH, Plan, journal_of, size_of
from gistill.files.overwriting import MODEL_FILES, refuse_overwrite
from gistill.files.results import Format
from gistill.settings.options import Options


@dataclass(frozen=True)
class Request:
    inputs: Sequence[str]  # "-" is standard input
    options: Options = field(default_factory=Options)
    column: str | None = None
    together: bool = False
    format: Format = "text"
    output: Path | None = None  # None is standard output
    resume: bool = False
    overwrite: bool = False

    @property
    def has_journal(self) -> bool:
        """Standard output, a device and a named pipe cannot be read back."""
        return self.output is not None and (self.output.is_file() or not self.output.exists())

    def check_output(self) -> None:
        if self.resume and self.overwrite:
            raise GistillError("give only one of --resume and --overwrite.")
        if self.output:
            with reading(self.output):
                self._check_file(self.output)
        if self.resume and not self.has_journal:
            raise GistillError("--resume goes on with a file. Name it with --output.")

    def _check_file(self, output: Path) -> None:
        if output.is_dir():
            raise GistillError(f"{output} is a folder. Give --output the name of a file.")
        if not output.parent.is_dir():
            raise GistillError(f"cannot write {output}: there is no folder {output.parent}. Make it first.")
        if self.has_journal and not os.access(output.resolve().parent, os.W_OK):
            raise GistillError(f"cannot write {output}: its folder is read-only. Choose another output.")
        is_ours = journal_of(output).is_file()
        if self.resume and is_ours and size_of(output):
            return  # its journal will vouch for every byte, and for the inputs
        # The shell may have opened the output as standard input.
        refuse_overwrite(output, ["/dev/stdin" if name == "-" else name for name in self.inputs])
        model = self.options.model_folder
        if model and output.exists() and not is_ours and output.parent.resolve() == model.resolve():
            raise GistillError(f"{output} is a file of the model {model}. Choose another output.")
        if size_of(output) and not self.overwrite:
            if is_ours:
                raise GistillError(f"{output} holds an earlier run. Go on with --resume, or {AFRESH}.")
            cause = "has no journal beside it, so it cannot be resumed" if self.resume else "exists"
            raise GistillError(f"{output} {cause}. Choose another output, or replace it with --overwrite.")

    def plan(self, files: Sequence[Input]) -> Plan:
        flags = flags_of(self.options) | {"--column": self.column, "--together": self.together, "--format": self.format}
        digests = {file.name: _digest(file) for file in files} | model_digests(self.options)
        return Plan(flags, digests, [file.name for file in files])


def flags_of(options: Options) -> dict[str, Any]:
    """All but the device, in which ranks may differ, and a resumed run from its beginning."""
    return {f"--{name.replace('_', '-')}": value for name, value in asdict(options).items() if name != "device"}


def model_digests(options: Options) -> dict[str, str]:
    """Of the model's files, if it was named by its folder."""
    model = options.model_folder
    files = [Input(str(model / name), model / name) for name in MODEL_FILES] if model else []
    return {file.name: _digest(file) for file in files}


def _digest(file: Input) -> str:
    try:
        return file.error or digest_of(file.path)
    except GistillError:  # the run reports it in its turn
        return "unreadable"
