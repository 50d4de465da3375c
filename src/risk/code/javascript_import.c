/* Which files a JavaScript import means, to Node, Bun or a TypeScript loader. */
#include "base/path.h"
#include "parse/jsonc.h"
#include "risk/code/script.h"

struct import {
    struct script *script;
    struct str module;
    size_t offset;
};

/* An `import` of an image or style sheet is meant for a bundler, but `require` would run it. */
static bool is_data(struct script *script, struct str extension, size_t offset)
{
    if (str_has_word(S("json node"), extension))
        return true;
    return !str_starts(str_skip(script->code.text, offset), S("require")) &&
           signatures_listed(script->signatures, "code-asset-extensions", extension);
}

static bool try_path(struct import import, struct entry folder, struct str stem, struct str ending)
{
    struct script *script = import.script;
    if (!script_spend(script, stem.len))
        return false;
    struct str path = str_concat(script->arena, stem, ending);
    struct entries found = script_look_up(script, folder, path);
    if (is_data(script, path_extension(path), import.offset))
        return found.count > 0;
    return script_lead_to_files(script, found, LANGUAGE_JAVASCRIPT, import.offset, import.module);
}

/* Loaders differ in the order in which they try extensions, so every one counts. */
static bool try_extensions(struct import import, struct entry folder, struct str stem)
{
    struct str extensions = S(".js .cjs .mjs .jsx .ts .cts .mts .tsx"), extension;
    bool found = false;
    while (str_next_word(&extension, &extensions))
        found |= try_path(import, folder, stem, extension);
    return found;
}

static bool try_file(struct import import, struct entry folder, struct str path)
{
    if (try_path(import, folder, path, S("")) || try_extensions(import, folder, path))
        return true;
    /* TypeScript names the file that it will be compiled to. */
    struct str extension = path_extension(path);
    return str_has_word(S("js cjs mjs jsx"), extension) &&
           try_extensions(import, folder, str_head(path, path.len - extension.len - 1));
}

static bool try_main(struct import import, struct entry folder)
{
    struct script *script = import.script;
    struct entries manifests = script_look_up(script, folder, S("package.json"));
    bool found = false;
    VEC_EACH (manifest, manifests) {
        const struct parsed *parsed =
            scan_parse_config(script->reading->scan, *manifest, jsonc_parse);
        VEC_EACH (root, parsed->roots) {
            struct str entry = doc_text(doc_get(*root, "main"));
            if (entry.len)
                found |=
                    try_file(import, folder, entry) ||
                    try_extensions(import, folder, path_join(script->arena, entry, S("index")));
        }
    }
    return found;
}

static void try_folder(struct import import, struct entry from, struct str path)
{
    struct entries folders = script_look_up(import.script, from, path);
    VEC_EACH (folder, folders)
        if (folder->node->kind == NODE_FOLDER && !try_main(import, *folder))
            try_extensions(import, *folder, S("index"));
}

void javascript_import(struct script *script, struct str module, size_t offset)
{
    const struct launch *launch = &script->reading->launch;
    str_take(&module, S("file://"));
    struct import import = {script, module, offset};
    if (!char_in(str_at(module, 0), "./") && !str_starts(module, S("${"))) {
        struct aliases aliases = javascript_aliases(script, module);
        VEC_EACH (alias, aliases)
            if (!try_file(import, alias->folder, alias->path))
                try_folder(import, alias->folder, alias->path);
        return;
    }
    str_take(&import.module, S("${PWD}/"));
    struct entry folder = launch->code.len && !script->module.depth
                              ? launch->folder
                              : tree_parent(script->reading->scan->tree, script->module.file);
    if (!try_file(import, folder, module))
        try_folder(import, folder, module);
}
