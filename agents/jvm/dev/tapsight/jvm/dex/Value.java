package dev.tapsight.jvm.dex;

import java.util.Objects;

/**
 * What is known about a dex register. Dex does not say whether a constant is an int, a float or null, so a register may
 * hold several kinds at once, each in a JVM local of its own.
 *
 * @param array the type of the array that it holds, {@link #NULL} if it is surely null, or else null
 * @param constant its bits, if they are known
 */
record Value(int kinds, String array, Long constant) {
  static final int INT = 1;
  static final int FLOAT = 2;
  static final int OBJECT = 4;
  static final int LONG = 8;
  static final int DOUBLE = 16;
  static final int KIND_COUNT = 5;
  static final String NULL = "null";
  static final Value UNSET = new Value(0, null, null);

  static Value ofType(String type) {
    return new Value(kindOf(type.charAt(0)), type.charAt(0) == '[' ? type : null, null);
  }

  static Value ofConstant(long bits, boolean wide) {
    if (wide) {
      return new Value(LONG | DOUBLE, null, bits);
    }
    return bits == 0 ? new Value(INT | FLOAT | OBJECT, NULL, bits) : new Value(INT | FLOAT, null, bits);
  }

  static int kindOf(char type) {
    switch (type) {
      case 'F':
        return FLOAT;
      case 'J':
        return LONG;
      case 'D':
        return DOUBLE;
      case 'L':
      case '[':
        return OBJECT;
      default:
        return INT;
    }
  }

  /** What is known where two paths meet. */
  Value merge(Value other) {
    if (equals(other)) {
      return this;
    }
    String common = null;
    if (NULL.equals(array)) {
      common = other.array;
    } else if (NULL.equals(other.array) || Objects.equals(array, other.array)) {
      common = array;
    }
    return new Value(kinds & other.kinds, common, Objects.equals(constant, other.constant) ? constant : null);
  }

  // A record's own methods take 30 ms to link, and these are on the path of every start.
  @Override
  public boolean equals(Object object) {
    return this == object
        || object instanceof Value other && kinds == other.kinds && Objects.equals(array, other.array)
        && Objects.equals(constant, other.constant);
  }

  @Override
  public int hashCode() {
    return kinds;
  }
}
