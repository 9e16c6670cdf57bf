package dev.mooring.simulation.judge;

/** The promises that the judge holds the engine to. */
public enum Rule {
  EXPLAINED("Every stored change is what calls under way asked for"),
  ACKNOWLEDGED("An acknowledged change is there"),
  REFUSED("A refused change is never there"),
  FENCED("A change of unknown outcome never appears after the fence"),
  IN_ORDER("No submission of a job succeeds after one that failed"),
  TRUTHFUL("An answer was true at some moment of its call"),
  READABLE("Every file of every retained snapshot exists, and can be parsed"),
  UNIQUE("No sequence number or row id repeats"),
  TIDY("A call whose outcome is known leaves no unused file"),
  FORWARD("A handle never goes back in time"),
  ENDS("Once faults stop, every call ends"),
  USABLE("Without faults, a table takes an append"),
  SOUND("No call or thread ends in a programming error"),
  AS_STOCK("Without faults, results are those of Iceberg's JdbcCatalog");

  private final String promise;

  Rule(String promise) {
    this.promise = promise;
  }

  public String promise() {
    return promise;
  }
}
