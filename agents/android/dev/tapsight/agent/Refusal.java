package dev.tapsight.agent;

/** A request that was turned down before it sent any input. */
final class Refusal extends Exception {
  private static final long serialVersionUID = 1;

  Refusal(String cause) {
    super(cause);
  }
}
