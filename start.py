"""Run speedref from a clone, or with `test`, its tests: python3 start.py [test] [ARGUMENTS]

It makes .venv and installs into it when needed. Any Python can read this file, so that an old
one gets a message and not a syntax error.
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys

OLDEST = (3, 11)
SURE_TO_WORK = "3.13"  # every library has a build for it, on every system
ROOT = os.path.dirname(os.path.abspath(__file__))
VENV = os.path.join(ROOT, ".venv")
PYTHON = os.path.join(VENV, *(("Scripts", "python.exe") if os.name == "nt" else ("bin", "python")))


def works(*command):
    try:
        with open(os.devnull, "w") as nowhere:
            return subprocess.call(command, stdout=nowhere, stderr=nowhere) == 0
    except OSError:
        return False


def make_environment():
    """One left by an old Python, or by an install that was cut short, is made again."""
    if works(PYTHON, "-c", "import pip, sys; sys.exit(sys.version_info < " + str(OLDEST) + ")"):
        return
    if sys.version_info < OLDEST:
        sys.exit(
            "speedref needs Python 3.11 or later, and this is Python "
            + sys.version.split()[0]
            + ". Install a newer one from python.org, and run this with it."
        )
    if subprocess.call([sys.executable, "-m", "venv", "--clear", VENV]):
        sys.exit("Could not make .venv. On Debian or Ubuntu, install python3-venv and try again.")


def install(extra):
    """Once for each version of pyproject.toml."""
    with open(os.path.join(ROOT, "pyproject.toml"), "rb") as file:
        version = hashlib.sha256(file.read()).hexdigest()[:12]
    stamp = os.path.join(VENV, "installed-" + (extra or "run") + "-" + version)
    if os.path.exists(stamp):
        return
    print("Installing what speedref needs into .venv. The first time, this takes a minute or two.")
    sys.stdout.flush()
    complaint = pip_install(".[" + extra + "]" if extra else ".")
    if complaint is None:
        open(stamp, "w").close()
        return
    if re.search(r"Retrying|ConnectionError|ProxyError|SSLError|timed out", complaint):
        sys.exit("The install failed; see above. Check the network, and run this again.")
    lacking = re.search(
        r"(?:No matching distribution found|Failed building wheel) for ([\w.-]+)", complaint
    )
    if not lacking:
        sys.exit("The install failed, for the reason above.")
    start_afresh(lacking.group(1))
    install(extra)


def pip_install(project):
    """Returns None, or what pip said as it failed."""
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    command = pip + ["--prefer-binary", "--editable", project]
    process = subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE)
    said = process.communicate()[1].decode("ascii", "ignore")
    sys.stderr.write(said)
    return said if process.returncode else None


def start_afresh(lacking):
    """The Python in .venv cannot run speedref, so this one takes its place, if it is another."""
    ours = "%d.%d" % sys.version_info[:2]
    is_ours = works(PYTHON, "-c", "import sys; assert sys.version.startswith('" + ours + ".')")
    shutil.rmtree(VENV, ignore_errors=True)
    if is_ours:
        cause = "speedref needs " + lacking + ", which has no build for Python " + ours + " here. "
        sys.exit(cause + "Run this with another Python, such as " + SURE_TO_WORK + ".")
    make_environment()


def run(command, folder=None):
    if os.name != "nt":
        os.chdir(folder or ".")
        os.execv(command[0], command)
    child = subprocess.Popen(command, cwd=folder)
    while child.poll() is None:
        try:
            child.wait()
        except KeyboardInterrupt:
            continue  # the child has had the same Ctrl-C, and is saving its work
    sys.exit(child.returncode)


def main(arguments):
    make_environment()
    if arguments[:1] == ["test"]:
        install("dev")
        subprocess.call([PYTHON, "-m", "benchmarks.chromium"], cwd=ROOT)
        run([PYTHON, "-m", "pytest", "-n", "2", "--dist", "worksteal"] + arguments[1:], ROOT)
    install(None)
    named = arguments and not arguments[0].startswith("-")
    run([PYTHON, "-m", "speedref"] + (arguments if named else ["play"] + arguments))


if __name__ == "__main__":
    main(sys.argv[1:])
