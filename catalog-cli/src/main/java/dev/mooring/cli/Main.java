package dev.mooring.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;

/** Parses the command line, and turns every failure into one message and an exit code. */
@Command(
    name = "mooring",
    description = "Looks into, mends, maintains, moves and serves an Iceberg catalog.",
    synopsisSubcommandLabel = "COMMAND",
    mixinStandardHelpOptions = true,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Done",
      "1:It failed, or found or left problems",
      "2:The command line or a catalog file is wrong",
      "3:The outcome of a write is unknown"
    })
public final class Main {
  private static final Map<String, Supplier<Subcommand>> COMMANDS = new LinkedHashMap<>();

  static {
    COMMANDS.put("ls", ListCommand::new);
    COMMANDS.put("show", ShowCommand::new);
    COMMANDS.put("history", HistoryCommand::new);
    COMMANDS.put("jobs", JobsCommand::new);
    COMMANDS.put("check", CheckCommand::new);
    COMMANDS.put("register", RegisterCommand::new);
    COMMANDS.put("rollback", RollbackCommand::new);
    COMMANDS.put("maintain", MaintainCommand::new);
    COMMANDS.put("move", MoveCommand::new);
    COMMANDS.put("serve", ServeCommand::new);
  }

  private Main() {}

  /** Runs one command, and ends the JVM. */
  public static void main(String[] arguments) {
    PrintWriter out = new PrintWriter(System.out, false, UTF_8);
    PrintWriter err = new PrintWriter(System.err, true, UTF_8);
    System.exit(run(out, err, Boolean.getBoolean("mooring.terminal"), arguments));
  }

  static int run(PrintWriter out, PrintWriter err, boolean isTerminal, String... arguments) {
    try (Console console = new Console(out, err, isTerminal)) {
      try {
        return execute(console, arguments).code;
      } catch (RuntimeException | LinkageError | OutOfMemoryError failure) {
        console.error(Failures.explain(failure));
        return Failures.exitOf(failure).code;
      }
    }
  }

  private static Exit execute(Console console, String[] arguments) {
    CommandLine parser = new CommandLine(new Main());
    parser
        .getCommandSpec()
        .version(
            "Mooring "
                + Objects.requireNonNullElse(
                    Main.class.getPackage().getImplementationVersion(), "from a checkout"));
    // Reading every command's annotations would take a good part of a short command's time.
    boolean isKnown = arguments.length > 0 && COMMANDS.containsKey(arguments[0]);
    COMMANDS.forEach(
        (name, command) -> {
          if (!isKnown || name.equals(arguments[0])) {
            parser.addSubcommand(name, command.get());
          }
        });
    parser.setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true).setOut(console.out());
    CommandLine.ParseResult parsed = parser.parseArgs(arguments);
    if (CommandLine.printHelpIfRequested(parsed)) {
      return Exit.DONE;
    }
    if (!parsed.hasSubcommand()) {
      throw new ParameterException(
          parser, "Name a command: " + String.join(", ", COMMANDS.keySet()));
    }
    return ((Subcommand) parsed.subcommand().commandSpec().userObject()).run(console);
  }
}
