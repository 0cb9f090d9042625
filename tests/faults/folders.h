/* The folders that tests write in. */
#ifndef PIR_TESTS_FAULTS_FOLDERS_H
#define PIR_TESTS_FAULTS_FOLDERS_H

#include <stddef.h>

/* Makes the folder, or removes all that is in it. */
void empty_folder(const char *path);
size_t count_files(const char *folder);

#endif
