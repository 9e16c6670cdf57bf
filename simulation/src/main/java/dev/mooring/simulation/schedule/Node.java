package dev.mooring.simulation.schedule;

/** A simulated process. While it is paused or dead, none of its threads runs. */
public final class Node {
  private final String name;
  private final boolean isReplica;
  private long pausedUntil;
  private boolean dead;

  public Node(String name) {
    this(name, false);
  }

  /** A replica commits what other nodes hand over to it. */
  public Node(String name, boolean isReplica) {
    this.name = name;
    this.isReplica = isReplica;
  }

  public boolean isReplica() {
    return isReplica;
  }

  public void pauseUntil(long nanos) {
    pausedUntil = nanos;
  }

  public void kill() {
    dead = true;
  }

  public boolean isDead() {
    return dead;
  }

  long pausedUntil() {
    return pausedUntil;
  }

  @Override
  public String toString() {
    return name;
  }
}
