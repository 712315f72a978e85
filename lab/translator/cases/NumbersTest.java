package cases;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import org.junit.Test;

/** The public methods of a test are kept, and the fields are volatile, so that no compiler works out the answers. */
public class NumbersTest {
  public static volatile int zero;
  public static volatile int seven = 7;
  public static volatile double nan = Double.NaN;

  @Test
  public void constantsKeepTheirBits() {
    float[] floats = {-0f, 0f, 1f, 2f, Float.NaN, Float.MIN_VALUE};
    int[] floatBits = {0x80000000, 0, 0x3f800000, 0x40000000, 0x7fc00000, 1};
    for (int i = zero; i < floats.length; i++) {
      assertEquals(floatBits[i], Float.floatToRawIntBits(floats[i]));
    }
    double[] doubles = {-0d, 0d, 1d, Double.NaN, Double.MIN_VALUE};
    long[] doubleBits = {1L << 63, 0, 0x3ffL << 52, 0x7ff8L << 48, 1};
    for (int i = zero; i < doubles.length; i++) {
      assertEquals(doubleBits[i], Double.doubleToRawLongBits(doubles[i]));
    }
  }

  /** The same register holds the bits as a whole number and as a signalling NaN. */
  @Test
  public void numbersThatLookLikeNan() {
    assertEquals("7f800001", Integer.toHexString(zero == 0 ? 0x7f800001 : 0xffa00000));
    assertEquals("7ff0000000000001", Long.toHexString(zero == 0 ? 0x7ff0000000000001L : -1L));
  }

  @Test
  public void comparisons() {
    assertEquals(
        "011100 100110 010011 010000", String.join(" ", compare(seven), compare(zero), compare(-seven), compare(nan)));
  }

  public static String compare(int n) {
    return bits(0 == n, 0 != n, 0 < n, 0 <= n, 0 >= n, 0 > n);
  }

  public static String compare(double n) {
    return bits(0 == n, 0 != n, 0 < n, 0 <= (float) n, 0 >= n, 0 > (float) n);
  }

  private static String bits(boolean... flags) {
    StringBuilder text = new StringBuilder();
    for (boolean flag : flags) {
      text.append(flag ? 1 : 0);
    }
    return text.toString();
  }

  @Test
  public void arithmetic() {
    int n = seven;
    long wide = n;
    assertArrayEquals(new long[] {93, 993, -8, -8, 7L << 40, 15, -4, -1, 65529, -68, 4464, 0},
        new long[] {100 - n, 1000 - n, ~n, ~wide, wide << 40, -wide >>> 60, -n >> 1, -n % 3, (char) -n,
            (byte) (n * 100), (short) (n * 10000), (long) nan});
    assertThrows(ArithmeticException.class, () -> seven = n / zero);
  }

  @Test
  public void oneZeroOfEveryKind() {
    int count = 0;
    float sum = 0;
    Object last = null;
    for (int i = 0; i < seven; i++) {
      if (i > 5) {
        count++;
        sum += 0.5f;
        last = i;
      }
    }
    assertEquals("1 0.5 6", count + " " + sum + " " + last);
  }

  @Test
  public void arraysThatMeet() {
    for (int turn = zero; turn < 2; turn++) {
      float[] floats = turn == 0 ? null : new float[] {1.5f};
      double[][] rows = turn == 0 ? new double[][] {{2.5}} : new double[1][1];
      Object[] either = turn == 0 ? new int[][] {{3}} : new float[][] {{4}};
      Number[][] numbers = turn == 0 ? new Integer[][] {{5}} : new Long[][] {{6L}};
      float first;
      try {
        first = floats[0];
      } catch (NullPointerException absent) {
        first = -1;
      }
      float third = either[0] instanceof int[] ints ? ints[0] : ((float[]) either[0])[0];
      assertEquals(
          turn == 0 ? "-1.0 2.5 3.0 5" : "1.5 0.0 4.0 6", first + " " + rows[0][0] + " " + third + " " + numbers[0][0]);
    }
  }

  @Test(expected = NullPointerException.class)
  public void anArrayThatIsSurelyNull() {
    long[][] none = null;
    none[0][0] = none[1][1];
  }
}
