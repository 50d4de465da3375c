"""Makes up a JavaScript monorepo with its packages installed, the same each time."""

import json
import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePosixPath

import workflows
from case import write
from packing import write_zip

Texts = Iterator[tuple[str, str]]

# A git directory that runs a command, where a scanner that skips node_modules would miss it.
PLANTED_FOLDER = "node_modules/zeta-core/node_modules/zeta-util/test/data/sample"
PLANTED_FINDING = ("git-fsmonitor", f"{PLANTED_FOLDER}/config")

SOURCE_SHARE = 0.2
WORDS = """
    array async buffer cache chart client color config context core cursor date debug diff error
    event field filter form format graph hash http icon input item json layout list loader locale
    logger map menu merge model node option parser path plugin query queue range render request
    route schema scope server session source state store stream string style table theme token
    tree type url user util value view walker worker
""".split()

# Names, each with the share of installed packages that hold it.
PACKAGE_EXTRAS = {
    "README.md": 1.0,
    "LICENSE": 0.9,
    "index.js": 0.7,
    "index.d.ts": 0.4,
    "CHANGELOG.md": 0.3,
    "tsconfig.json": 0.08,
    ".eslintrc": 0.08,
    ".editorconfig": 0.06,
    ".github/FUNDING.yml": 0.06,
    ".travis.yml": 0.05,
    ".npmignore": 0.04,
    "Makefile": 0.01,
}

PROJECT_SETTINGS: dict[str, object] = {
    "package.json": {
        "name": "shop",
        "private": True,
        "workspaces": ["packages/*"],
        "scripts": {
            "build": "node scripts/build.js",
            "lint": "eslint . && prettier --check .",
            "prepare": "husky",
            "test": "vitest run",
        },
    },
    "tsconfig.json": {"compilerOptions": {"strict": True, "target": "es2022"}},
    ".prettierrc.json": {"singleQuote": True},
    ".vscode/settings.json": {"editor.formatOnSave": True, "files.exclude": {"**/dist": True}},
    ".vscode/extensions.json": {"recommendations": ["dbaeumer.vscode-eslint"]},
    ".vscode/tasks.json": {
        "version": "2.0.0",
        "tasks": [{"label": "build", "type": "shell", "command": "npm run build"}],
    },
    ".devcontainer/devcontainer.json": {"image": "node:22", "postCreateCommand": "npm ci"},
    ".claude/settings.json": {"permissions": {"allow": ["Bash(npm run test:*)"]}},
}

PROJECT_TEXTS = {
    "README.md": "# Shop\n\nRun `npm ci`, then `npm test`.\n",
    "AGENTS.md": "# Working here\n\nRun `npm run lint` and `npm test` before each commit.\n",
    ".gitignore": "node_modules/\ndist/\n",
    ".gitattributes": "* text=auto\n",
    ".npmrc": "engine-strict=true\n",
    ".husky/pre-commit": "npm run lint\n",
    "eslint.config.js": "import js from '@eslint/js';\nexport default [js.configs.recommended];\n",
    "vitest.config.ts": "export default { test: { projects: ['packages/*'] } };\n",
    "scripts/build.js": "require('child_process').execSync('tsc --build', { stdio: 'inherit' });\n",
    "Dockerfile": 'FROM node:22\nCOPY . /app\nWORKDIR /app\nRUN npm ci\nCMD ["npm", "start"]\n',
    "compose.yaml": "services:\n  web:\n    build: .\n    ports: ['3000:3000']\n",
}


def git_directory(folder: str, core_setting: str) -> Texts:
    yield f"{folder}/HEAD", "ref: refs/heads/main\n"
    yield f"{folder}/config", f"[core]\n\trepositoryformatversion = 0\n\t{core_setting}\n"
    yield f"{folder}/objects/info/packs", "\n"
    yield f"{folder}/refs/heads/main", "1" * 40 + "\n"


def project_files() -> Texts:
    yield from ((name, json.dumps(value, indent=2)) for name, value in PROJECT_SETTINGS.items())
    yield from PROJECT_TEXTS.items()
    yield from islice(workflows.files(), 4)
    yield from git_directory(".git", "bare = false")
    yield from git_directory(PLANTED_FOLDER, "fsmonitor = touch marker")


def new_name(chance: random.Random) -> str:
    return "-".join(chance.sample(WORDS, chance.choice((1, 2, 2, 3))))


def modules(chance: random.Random, folder: str, count: int, endings: list[str]) -> Texts:
    """About `count` files, some eight in a folder, in folders up to several levels deep."""
    here = count if count < 12 or chance.random() < 0.1 else chance.randint(2, 10)
    for _ in range(max(1, here // len(endings))):
        name = new_name(chance).title().replace("-", "")
        stem = name if chance.random() < 0.3 else name[0].lower() + name[1:]
        for ending in endings:
            yield f"{folder}/{stem}{ending}", f"export const {name} = (value) => value;\n"
    branches = min(count - here, chance.randint(2, 6))
    for word in chance.sample(WORDS, branches):
        yield from modules(chance, f"{folder}/{word}", (count - here) // branches, endings)


def manifest(chance: random.Random, name: str) -> str:
    fields = {
        "name": name,
        "version": f"{chance.randrange(9)}.{chance.randrange(20)}.0",
        "description": " ".join(chance.sample(WORDS, 8)),
        "license": "MIT",
        "main": "index.js",
        "repository": {"type": "git", "url": f"https://git.example.invalid/{name}.git"},
        "keywords": chance.sample(WORDS, 5),
        "scripts": {"build": "tsc", "lint": "eslint .", "test": "vitest run"},
        "dependencies": {new_name(chance): "^1.0.0" for _ in range(chance.randrange(6))},
        "devDependencies": {new_name(chance): "^2.0.0" for _ in range(chance.randrange(14))},
    }
    return json.dumps(fields, indent=2)


def workspace(chance: random.Random) -> Texts:
    name = new_name(chance)
    yield f"packages/{name}/package.json", manifest(chance, name)
    yield f"packages/{name}/tsconfig.json", '{"extends": "../../tsconfig.json"}\n'
    yield f"packages/{name}/README.md", f"# {name}\n"
    yield from modules(chance, f"packages/{name}/src", chance.randint(50, 600), [".ts"])
    yield from modules(chance, f"packages/{name}/test", chance.randint(10, 150), [".test.ts"])


def installed_package(chance: random.Random, parent: str) -> Texts:
    scope = f"@{chance.choice(WORDS)}/" if chance.random() < 0.25 else ""
    name = scope + new_name(chance)
    folder = f"{parent}node_modules/{name}"
    yield f"{folder}/package.json", manifest(chance, name)
    for extra, share in PACKAGE_EXTRAS.items():
        if chance.random() < share:
            yield f"{folder}/{extra}", "{}\n" if extra.endswith(("json", "rc")) else "\n"
    if chance.random() < 0.05:
        yield f"{folder}/bin/cli.js", "#!/usr/bin/env node\nrequire('..');\n"
    # Most packages are a few files, and a few are thousands.
    count = min(int(chance.lognormvariate(2.6, 1.7)), 3000)
    endings = chance.choice(([".js"], [".js", ".d.ts"], [".js", ".js.map", ".d.ts"]))
    yield from modules(chance, f"{folder}/{chance.choice(('lib', 'dist'))}", count, endings)
    if chance.random() < 0.1:
        yield from installed_package(chance, f"{folder}/")


def add_until(files: dict[str, str], count: int, more: Texts) -> None:
    files.update(islice(more, count - len(files)))


def files_of(count: int) -> dict[str, str]:
    chance = random.Random(0)
    files = dict(project_files())
    while len(files) < int(count * SOURCE_SHARE):
        add_until(files, int(count * SOURCE_SHARE), workspace(chance))
    while len(files) < count:
        add_until(files, count, installed_package(chance, ""))
    return files


def make_folder(root: Path, count: int) -> None:
    for name, text in files_of(count).items():
        write(root / name, text)


def make_zip(path: Path, count: int) -> None:
    """With an entry for each folder too, as zip -r writes it."""
    files = files_of(count)
    folders = {f"{folder}/": "" for name in files for folder in PurePosixPath(name).parents[:-1]}
    write_zip(path, ((name, text.encode()) for name, text in sorted((files | folders).items())))
