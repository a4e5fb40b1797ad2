"""Real git repositories around the toy project."""

from tests.support.trees import TOY_PARSER, toy_project

# It notes each input in the file that ASKED names, which lies outside any worktree.
LOGGING_PARSER = TOY_PARSER.replace(
    "    words = line.split()\n",
    "    words = line.split()\n"
    "    with open(__import__('os').environ['ASKED'], 'a') as log:\n"
    "        log.write(line)\n",
)


def commit(folder, subject, files=None):
    """Write the files, commit all that there is, and give the commit's hash."""
    for name, content in (files or {}).items():
        folder.write(name, content)
    folder.git("add", "--all", ":/")
    folder.git("commit", "--quiet", "--allow-empty", "-m", subject)
    return folder.git("rev-parse", "HEAD")


def toy_repository(folder, suite=""):
    """The toy project, committed on `main` and tagged `start`."""
    toy_project(folder, suite).write("parser.py", LOGGING_PARSER)
    folder.git("init", "--quiet", "--initial-branch=main")
    commit(folder, "Start")
    folder.git("tag", "start")
    return folder


def state(folder):
    """All that a user would notice a change in."""
    asked = ("status --porcelain --branch", "diff", "diff --cached", "worktree list", "reflog")
    return [folder.git(*words.split()) for words in (*asked, "for-each-ref", "stash list")]


def grammar_repository(folder, system, files):
    """A committed suite of three good sentences and a bad one, for a system of the test's own."""
    suite = '[suites.main]\ntask = "grammar"\nsystem = "it"\ngolden = "sentences.txt"\n'
    project = {
        ".gitignore": ".goldsuite\n__pycache__\n",
        "sentences.txt": "owls\nmice\nvoles\n*wols\n",
        "goldsuite.toml": f"[systems.it]\n{system}\n{suite}",
    }
    folder.git("init", "--quiet", "--initial-branch=main")
    commit(folder, "Start", project | files)
    return folder


def penalty_at(folder, revision, **options):
    """Of a fresh run of the revision."""
    flags = "--as", "then", "--force", "--at", revision, "--format", "json"
    return folder.run("run", *flags, **options).json["penalty"]


def refusal_at(folder, revision, **options):
    return folder.run("run", "--as", "refused", "--at", revision, code=2, **options).err
