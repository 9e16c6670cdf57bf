// imports

/** Runs the README's code. */
public final class FirstRows {
  public static void main(String[] arguments) throws IOException {
    // code
  }
}
