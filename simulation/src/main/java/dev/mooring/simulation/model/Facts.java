package dev.mooring.simulation.model;

/** The keys of {@link Version#facts}. */
public final class Facts {
  public static final String FORMAT = "format";
  public static final String LOCATION = "location";
  public static final String ORDER = "order";
  public static final String PARTITIONED = "partitioned";
  public static final String QUERY = "query";

  /** Starts the name of every property that the workload sets, which is its key too. */
  public static final String PROPERTY = "key";

  /** Starts the name of every column that the workload adds, which is its key too. */
  public static final String COLUMN = "column";

  private Facts() {}

  /** Statistics go when their snapshot does. The kind is the metadata file's name for them. */
  public static String statistics(String kind, Commit snapshot) {
    return kind + " of " + snapshot;
  }

  /** What a job has loaded of one source. */
  public static String loaded(String job, String source) {
    return job + " has " + source;
  }

  static boolean isAbout(String key, Commit snapshot) {
    return key.endsWith(" of " + snapshot);
  }
}
