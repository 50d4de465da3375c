#include "surfaces/projects/msbuild_files.h"

#include "base/glob.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/utf8.h"
#include "parse/xml.h"

static void load_file(struct msbuild *project, struct entry file, size_t depth);

static struct str unescaped(struct arena *arena, struct str text)
{
    struct buf out = {.arena = arena};
    bool in_property = false;
    for (size_t i = 0; i < text.len; i++) {
        char byte = text.ptr[i];
        int high = char_hex_value(str_at(text, i + 1));
        int low = char_hex_value(str_at(text, i + 2));
        if (byte == '%' && high >= 0 && low >= 0) {
            byte = (char)(high * 16 + low);
            i += 2;
        } else if (byte == '(' && i > 0 && text.ptr[i - 1] == '$') {
            byte = '{';
            in_property = true;
        } else if (byte == ')' && in_property) {
            byte = '}';
            in_property = false;
        }
        buf_add_byte(&out, byte);
    }
    return buf_str(&out);
}

/* The folder of a file, with a final slash, as the way from the project's own. */
static struct str folder_of(const struct match *file)
{
    struct tree *tree = file->scan->tree;
    struct buf way = {.arena = file->scan->arena};
    struct entry folder = tree_parent(tree, file->file.node);
    struct str from = tree_path(tree, file->project.node);
    buf_add(&way, S("${workspaceFolder}/"));
    for (; from.len && !path_within(folder.path, from); from = path_folder(from))
        buf_add(&way, S("../"));
    struct str below = str_skip(folder.path, from.len + (from.len > 0));
    buf_add(&way, below);
    buf_add(&way, below.len ? S("/") : S(""));
    return buf_str(&way);
}

static struct str with_properties(struct macros *properties, const struct match *file,
                                  struct str text)
{
    if (!str_contains(text, S("$(")))
        return text;
    macros_define(properties, S("MSBuildThisFileDirectory"), folder_of(file));
    return macros_expand(properties, text);
}

struct str msbuild_expand(struct macros *properties, const struct match *file, struct str text)
{
    return unescaped(file->scan->arena, with_properties(properties, file, text));
}

struct entries msbuild_find(struct msbuild *project, const struct match *file, struct str path)
{
    struct scan *scan = file->scan;
    struct match from = *file;
    path = msbuild_expand(&project->latest, file, path);
    if (!str_starts(path, S("$")))
        from.project = tree_parent(scan->tree, file->file.node);
    if (!path.len)
        return (struct entries){0};
    if (!glob_has_wildcard(path))
        return match_find(&from, path);

    str_take(&path, S("${workspaceFolder}/"));
    return tree_glob(scan->tree, from.project, path_with_slashes(scan->arena, path));
}

static void define(struct msbuild *project, const struct match *file,
                   const struct doc_member *property)
{
    struct str text = xml_text(property->value);
    if (!text.len)
        return;
    macros_define(&project->latest, property->key, with_properties(&project->latest, file, text));
    if (!macros_get(&project->earliest, property->key))
        macros_define(&project->earliest, property->key,
                      with_properties(&project->earliest, file, text));
}

static void evaluate(struct msbuild *project, const struct match *file, const struct doc *element,
                     size_t depth)
{
    if (depth > LIMIT_NESTING) {
        scan_add_config_gap(file->scan, file->file,
                            (struct problem){CAUSE_LIMIT, S("more imports and elements inside one "
                                                            "another than LIMIT_NESTING allows")});
        return;
    }
    VEC_EACH (member, element->members) {
        if (str_is(member->key, "PropertyGroup")) {
            VEC_EACH (property, member->value->members)
                define(project, file, property);
        } else if (str_is(member->key, "Import")) {
            struct entries imports =
                msbuild_find(project, file, xml_attribute(member->value, "Project"));
            VEC_EACH (import, imports)
                load_file(project, *import, depth + 1);
        } else {
            evaluate(project, file, member->value, depth + 1);
        }
    }
}

/* Xcode, RStudio and Java use the same extensions for what is no XML. */
static bool may_be_xml(struct str content)
{
    char first = str_at(str_trim(utf8_skip_bom(content)), 0);
    return content.len && (first == '\0' || char_in(first, "<\xff\xfe"));
}

static void load_file(struct msbuild *project, struct entry file, size_t depth)
{
    struct match match = *project->match;
    struct str content;
    if (file.node->kind == NODE_FOLDER ||
        !map_add(match.scan->arena, &project->seen, MAP_KEY(file.node)) ||
        !scan_read_config(&content, match.scan, file) || !may_be_xml(content))
        return;
    match.file = file;
    match.key = S("Project");
    VEC_EACH (root, scan_parse_config(match.scan, file, xml_parse)->roots) {
        match.value = doc_get(*root, "Project");
        if (!match.value)
            continue;
        VEC_PUSH(match.scan->arena, &project->files, match);
        evaluate(project, &match, match.value, depth);
    }
}

static struct macros built_in_properties(const struct match *match)
{
    struct macros properties = {.match = match, .opener = S("$("), .closer = ')'};
    macros_define(&properties, S("MSBuildProjectDirectory"), S("${workspaceFolder}"));
    macros_define(&properties, S("ProjectDir"), S("${workspaceFolder}/"));
    return properties;
}

void msbuild_load(struct msbuild *project, const struct match *match)
{
    *project = (struct msbuild){.match = match,
                                .latest = built_in_properties(match),
                                .earliest = built_in_properties(match)};
    load_file(project, match->file, 0);
}
