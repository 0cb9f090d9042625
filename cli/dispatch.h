/* Picks the subcommand, and turns its outcome into output and an exit status. */
#ifndef PIR_CLI_DISPATCH_H
#define PIR_CLI_DISPATCH_H

/* `words` start after the program's name and end with NULL. Gives the exit status. */
int run_command_line(char **words);

#endif
