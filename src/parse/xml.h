/* XML, as the project files of IDEs and build tools use it. */
#ifndef REPOGUARD_PARSE_XML_H
#define REPOGUARD_PARSE_XML_H

#include "parse/doc.h"

/* The root is a map whose one member is the top element. An element is a map: "@NAME" for each
 * attribute, each child under its name without a prefix, and "#text" for its own text, trimmed,
 * unless that is blank. An attribute has its element's position.
 *
 * No entity that a document defines is expanded: a DOCTYPE that holds or names definitions is a
 * problem. After any problem, the root holds what came before it. */
struct parsed xml_parse(struct arena *arena, struct str text);

/* Empty if it is absent. Letter case is ignored, as MSBuild ignores it in a task's parameters. */
struct str xml_attribute(const struct doc *element, const char *name);

/* An element's own text; empty if it has none, or is NULL. */
struct str xml_text(const struct doc *element);

#endif
