/* Compiles the rules of a language (sections 8 and 11). */
#ifndef GRAM_COMPILER_RULES_H
#define GRAM_COMPILER_RULES_H

#include "compiler.h"

/* Fills `language->rules` and the list of dead rules. The keywords and the layout must be compiled already. */
void gram_compile_rules(GramCompiler *compiler);

#endif
