/* The end of the text report: what to do next, and commands for it that can be pasted. */
#ifndef REPOGUARD_REPORT_TEXT_ADVICE_H
#define REPOGUARD_REPORT_TEXT_ADVICE_H

#include "report/text_tally.h"

void text_add_advice(struct page *page, const struct report *report, const struct tally *tally,
                     const struct report_options *options);

#endif
