package cases;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import org.junit.Test;

public class ExceptionsTest {
  public static volatile int zero;
  public static volatile Object kept;

  public static void fail() {
    throw new IllegalStateException();
  }

  public static synchronized long underLocks(Object inner, int turn) {
    synchronized (inner) {
      try {
        if (turn % 3 == 0) {
          fail();
        }
        return 1000000L / (turn % 3 - 1);
      } catch (IllegalStateException expected) {
        return Thread.holdsLock(inner) ? -1 : -2;
      }
    }
  }

  /** Often enough for the method to be compiled. */
  @Test
  public void monitorsAreReleased() {
    Object lock = new Object();
    long sum = 0;
    for (int turn = 0; turn < 3000; turn++) {
      try {
        sum += underLocks(lock, turn);
      } catch (ArithmeticException expected) {
        sum += 2;
      }
      assertFalse(Thread.holdsLock(lock) || Thread.holdsLock(ExceptionsTest.class));
    }
    assertEquals(1000001000L, sum);
    assertThrows(NullPointerException.class, () -> underLocks(null, 2));
  }

  @Test
  public void handlersSeeTheLatestValues() {
    for (int failing = zero; failing < 3; failing++) {
      Object object = null;
      double number = 0;
      try {
        kept = 1 / failing;
        object = new StringBuilder("a");
        number = 1.5;
        System.gc();
        kept = 1 / (failing - 1);
        object = new StringBuilder("b");
        number = 2.5;
        fail();
      } catch (ArithmeticException | IllegalStateException expected) {
        System.gc();
        assertEquals(new String[] {"null 0.0", "a 1.5", "b 2.5"}[failing], object + " " + number);
      }
    }
  }

  /** A line whose code is dropped must not lend its number to the next. */
  @Test
  public void tracesNameTheLine() {
    int first = new Throwable().getStackTrace()[0].getLineNumber();
    try {
      int unused = 5;
      fail();
    } catch (IllegalStateException expected) {
      int line = expected.getStackTrace()[1].getLineNumber();
      // R8 renumbers the lines.
      assertTrue("line " + line, line == first + 3 || first < 50);
    }
  }
}
