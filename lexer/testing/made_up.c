#include "made_up.h"

#include "check.h"
#include "description.h"

enum { LONGEST_DESCRIPTION = 1 << 16 };

MadeUp made_up_open(void) {
    MadeUp made_up = {.file = fopen("lexer/testing/made_up_languages.bin", "rb")};
    CHECK(made_up.file);
    return made_up;
}

/* Returns false at the end of the file. */
static bool read_record(FILE *file, char *bytes, size_t capacity, size_t *length) {
    uint8_t size[4];
    if (fread(size, sizeof size, 1, file) != 1)
        return false;
    *length = size[0] | (size_t)size[1] << 8 | (size_t)size[2] << 16 | (size_t)size[3] << 24;
    CHECK(*length <= capacity && fread(bytes, 1, *length, file) == *length);
    return true;
}

bool made_up_next(MadeUp *made_up) {
    static char description[LONGEST_DESCRIPTION];
    size_t length;
    gram_language_free(made_up->language);
    while (read_record(made_up->file, description, sizeof description, &length)) {
        for (MadeUpText *text = made_up->texts; text < made_up->texts + TEXTS_PER_LANGUAGE; text++)
            CHECK(read_record(made_up->file, text->bytes, sizeof text->bytes, &text->length));
        made_up->read++;
        made_up->language = gram_language_from_description(description, length, NULL, &(GramBuildError){0});
        if (made_up->language) {
            made_up->accepted++;
            return true;
        }
    }
    fclose(made_up->file);
    CHECK(made_up->accepted > made_up->read / 3);
    return false;
}
