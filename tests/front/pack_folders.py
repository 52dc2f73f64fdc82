"""Makes packs on disk for tests."""


def make_pack(folder, manifest="", files=()):
    for path, content in {"pack.yaml": f"name: {folder.name}\n{manifest}", **dict(files)}.items():
        file = folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder
