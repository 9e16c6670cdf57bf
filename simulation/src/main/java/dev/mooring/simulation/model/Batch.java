package dev.mooring.simulation.model;

import java.util.List;
import java.util.stream.Stream;

/** A job's numbered batch. */
public record Batch(String job, long number) {
  /** The count of a job that has loaded nothing. */
  public static final long NONE = 0;

  /** How a snapshot that holds these batches and those between names them. */
  public static List<Batch> ends(String job, long first, long last) {
    return Stream.of(new Batch(job, first), new Batch(job, last)).distinct().toList();
  }

  @Override
  public String toString() {
    return "batch " + number + " of " + job;
  }
}
