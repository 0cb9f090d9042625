#include "cli/dispatch.h"

#include <stdio.h>
#include <string.h>

#include "base/utf8.h"
#include "cli/command.h"
#include "cli/job.h"
#include "cli/results.h"
#include "devices/comm.h"

enum { EXIT_DONE, EXIT_FAILED, EXIT_MISUSED };

static const command *const commands[] = {
    &inspect_command, &translate_command, &run_command,     &bench_command, &diff_command, &train_command,
    &serve_command,   &reshard_command,   &devices_command, &ops_command,   &needs_command};

static void print_help(pir_text *out) {
    pir_text_put(
        out, "Usage: pirogue COMMAND [options]\n\nTranslates and runs PaddlePaddle programs.\n\nCommands:\n");
    for (size_t i = 0; i < PIR_COUNT(commands); i++)
        pir_text_printf(out, "  %-11s%s\n", commands[i]->name, commands[i]->summary);
    pir_text_printf(
        out,
        "\n'pirogue COMMAND --help' lists a command's options. 'pirogue --version' shows the version.\n"
        "\nExample:\n  pirogue %s %s\n",
        run_command.name, run_command.example);
}

static const command *find_command(const char *name) {
    for (size_t i = 0; name && i < PIR_COUNT(commands); i++)
        if (strcmp(name, commands[i]->name) == 0) return commands[i];
    return NULL;
}

/* Writes the results, even of a failure. If any rank of `comm` has failed they all do, and one says why. */
static int conclude(pir_comm *comm, int exit_status, pir_text *out, pir_error *err) {
    if (write_results(out, exit_status == EXIT_DONE ? err : NULL) != PIR_OK && exit_status == EXIT_DONE)
        exit_status = EXIT_FAILED;
    if (pir_comm_agree(comm, exit_status == EXIT_DONE ? PIR_OK : PIR_INVALID, err) == PIR_OK)
        return EXIT_DONE;
    if (pir_comm_should_report(comm, *err)) {
        pir_make_printable(err->text, true); /* plug-ins and op libraries write their own messages */
        fprintf(stderr, "pirogue: %s\n", err->text);
    }
    return exit_status == EXIT_DONE ? EXIT_FAILED : exit_status;
}

/* A rank whose arguments are wrong joins its job too, to tell the others. */
static int perform(const command *cmd, char **argv, arguments *args, pir_text *out, pir_error *err) {
    pir_status parsed = parse_arguments(cmd, argv, args, err);
    if (parsed == PIR_OK && GIVEN(args, HELP)) {
        print_command_help(cmd, out);
        return EXIT_DONE;
    }
    if (cmd->joins_job && join_job(args, err) != PIR_OK) return EXIT_FAILED;
    if (parsed == PIR_INVALID) {
        pir_error_append(err, "\nTry 'pirogue %s --help'.", cmd->name);
        return EXIT_MISUSED;
    }
    if (parsed != PIR_OK || (cmd->joins_job && expand_rank_in_arguments(args, err) != PIR_OK))
        return EXIT_FAILED;
    return cmd->run(args, out, err) == PIR_OK ? EXIT_DONE : EXIT_FAILED;
}

static int execute(const command *cmd, char **argv, pir_text *out, pir_error *err) {
    arguments args = {0};
    int exit_status = perform(cmd, argv, &args, out, err);
    exit_status = conclude(args.comm, exit_status, out, err);
    pir_comm_free(args.comm);
    pir_arena_free(&args.arena);
    return exit_status;
}

/* Answers a first word that is no command. */
static int answer(char **argv, pir_text *out, pir_error *err) {
    const char *word = argv[0];
    if (!word) {
        pir_error_set(err, "a command is needed\nTry 'pirogue --help'.");
        return EXIT_MISUSED;
    }
    if (strcmp(word, "--version") == 0) {
        pir_text_printf(out, "pirogue %s\n", pir_version());
        return EXIT_DONE;
    }
    if (strcmp(word, "--help") != 0 && strcmp(word, "-h") != 0 && strcmp(word, "help") != 0) {
        pir_error_set(err, "unknown command '%s'\nTry 'pirogue --help'.", word);
        return EXIT_MISUSED;
    }
    const command *cmd = find_command(argv[1]);
    if (cmd)
        print_command_help(cmd, out);
    else
        print_help(out);
    return EXIT_DONE;
}

int run_command_line(char **words) {
    pir_text out = {0};
    pir_error err = {""};
    const command *cmd = find_command(words[0]);
    return cmd ? execute(cmd, words + 1, &out, &err) : conclude(NULL, answer(words, &out, &err), &out, &err);
}
