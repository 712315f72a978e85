package dev.tapsight.agent;

/** A request that was turned down before it sent any input. */
public final class Refusal extends Exception {
  private static final long serialVersionUID = 1;

  public Refusal(String cause) {
    super(cause);
  }
}
