"""Makes up the GitHub workflows of a monorepo: each file of bench/workflows/ for each component."""

import re
from collections.abc import Iterator
from pathlib import Path

from case import write

# What stands for each <word> in those files.
COMPONENTS = [
    {
        "name": "web",
        "language": "node",
        "setup": "actions/setup-node@v4",
        "version": "22",
        "older": "20",
        "lock": "package-lock.json",
        "cache": "~/.npm",
        "install": "npm ci",
        "lint": "npx eslint --max-warnings 0 .",
        "test": "npx vitest run --coverage",
        "build": "npm run build -- --outDir dist",
        "publish": "npm publish --provenance",
        "update": "npm update",
    },
    {
        "name": "api",
        "language": "python",
        "setup": "actions/setup-python@v5",
        "version": "3.13",
        "older": "3.11",
        "lock": "requirements.txt",
        "cache": "~/.cache/pip",
        "install": "python -m pip install -r requirements.txt",
        "lint": "ruff check . && mypy src",
        "test": "python -m pytest --cov",
        "build": "python -m build --outdir dist",
        "publish": "twine upload dist/*",
        "update": "pip-compile --upgrade",
    },
    {
        "name": "gateway",
        "language": "go",
        "setup": "actions/setup-go@v5",
        "version": "1.24",
        "older": "1.23",
        "lock": "go.sum",
        "cache": "~/go/pkg/mod",
        "install": "go mod download",
        "lint": "go vet ./...",
        "test": "go test -race ./...",
        "build": "go build -trimpath -o dist/ ./cmd/...",
        "publish": "goreleaser release --clean",
        "update": "go get -u ./... && go mod tidy",
    },
    {
        "name": "billing",
        "language": "dotnet",
        "setup": "actions/setup-dotnet@v4",
        "version": "9.0",
        "older": "8.0",
        "lock": "packages.lock.json",
        "cache": "~/.nuget/packages",
        "install": "dotnet restore --locked-mode",
        "lint": "dotnet format --verify-no-changes",
        "test": "dotnet test --no-restore",
        "build": "dotnet pack --output dist",
        "publish": "dotnet nuget push dist/*.nupkg",
        "update": "dotnet restore --force-evaluate",
    },
]

# The last workflow in the order of paths pastes an issue's title into a script.
PLANTED_FINDING = ("ci-script-injection", ".github/workflows/web-triage.yml")


def fill_in(template: str, component: dict[str, str]) -> str:
    return re.sub(r"<(\w+)>", lambda word: component[word[1]], template)


def files() -> Iterator[tuple[str, str]]:
    for component in COMPONENTS:
        for template in sorted(Path(__file__).with_suffix("").glob("*.yml")):
            name = f".github/workflows/{component['name']}-{template.name}"
            yield name, fill_in(template.read_text(), component)


def make_folder(root: Path) -> None:
    for name, text in files():
        write(root / name, text)
