#include "base/json_writer.h"

#include "base/escape.h"
#include "base/utf8.h"

#include <inttypes.h>

static void add_code_point_escape(struct buf *out, uint32_t character)
{
    if (character < 0x10000) {
        buf_format(out, "\\u%04x", character);
        return;
    }
    uint32_t offset = character - 0x10000;
    buf_format(out, "\\u%04x\\u%04x", 0xd800 + (offset >> 10), 0xdc00 + (offset & 0x3ff));
}

/* ASCII that stands for itself wherever it is. `#` may begin a command for a CI runner. */
static bool is_plain(char byte)
{
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '#';
}

static struct str take_plain(struct str *rest)
{
    size_t count = 0;
    while (is_plain(str_at(*rest, count)))
        count++;
    return str_take_head(rest, count);
}

static void add_next_character(struct buf *out, struct str *rest)
{
    bool starts_command = escape_starts_log_command(*rest);
    uint32_t character;
    if (!utf8_next(&character, rest))
        return;
    if (character == '"')
        buf_add(out, S("\\\""));
    else if (character == '\\')
        buf_add(out, S("\\\\"));
    else if (character == '\n')
        buf_add(out, S("\\n"));
    else if (starts_command || escape_is_unprintable(character))
        add_code_point_escape(out, character);
    else
        utf8_add(out, character);
}

static void add_quoted(struct buf *out, struct str text)
{
    buf_add_byte(out, '"');
    while (text.len) {
        buf_add(out, take_plain(&text));
        add_next_character(out, &text);
    }
    buf_add_byte(out, '"');
}

static void begin_value(struct json_writer *json, const char *key)
{
    if (json->needs_comma)
        buf_add_byte(json->out, ',');
    json->needs_comma = true;
    if (key) {
        add_quoted(json->out, str_from(key));
        buf_add_byte(json->out, ':');
    }
}

static void begin_container(struct json_writer *json, const char *key, char opener)
{
    begin_value(json, key);
    buf_add_byte(json->out, opener);
    json->needs_comma = false;
}

static void end_container(struct json_writer *json, char closer)
{
    buf_add_byte(json->out, closer);
    json->needs_comma = true;
}

void json_begin_object(struct json_writer *json, const char *key)
{
    begin_container(json, key, '{');
}

void json_end_object(struct json_writer *json)
{
    end_container(json, '}');
}

void json_begin_array(struct json_writer *json, const char *key)
{
    begin_container(json, key, '[');
}

void json_end_array(struct json_writer *json)
{
    end_container(json, ']');
}

void json_add_text(struct json_writer *json, const char *key, struct str text)
{
    begin_value(json, key);
    add_quoted(json->out, text);
}

void json_add_bytes(struct json_writer *json, const char *key, struct str bytes)
{
    json_add_text(json, key, escape_bytes(json->out->arena, bytes));
}

void json_add_number(struct json_writer *json, const char *key, uint64_t number)
{
    begin_value(json, key);
    buf_format(json->out, "%" PRIu64, number);
}

void json_add_bool(struct json_writer *json, const char *key, bool value)
{
    begin_value(json, key);
    buf_add(json->out, value ? S("true") : S("false"));
}
