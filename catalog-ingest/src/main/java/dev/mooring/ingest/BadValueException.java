package dev.mooring.ingest;

/**
 * A row does not fit the table. The call that brought it changed nothing, and the writer goes on.
 */
public final class BadValueException extends IllegalArgumentException {
  private final String column;

  BadValueException(String column, String reason) {
    super("Column " + column + " " + reason);
    this.column = column;
  }

  /** The column's full name, such as {@code address.zip} or {@code tags.element}. */
  public String column() {
    return column;
  }
}
