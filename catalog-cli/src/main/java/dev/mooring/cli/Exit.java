package dev.mooring.cli;

/** How the command ends. */
enum Exit {
  DONE(0),
  FAILED(1),
  BAD_INPUT(2),
  UNKNOWN(3);

  final int code;

  Exit(int code) {
    this.code = code;
  }
}
