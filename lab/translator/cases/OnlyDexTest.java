package cases;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

/** What Android accepts and d8 does not write. {@link tools.WriteOddDex} replaces {@link Odd} with such code. */
public class OnlyDexTest {
  public interface Far {
    default Object name() {
      return "far";
    }
  }

  public interface Near extends Far {}

  public static class Parent {
    final String text;

    public Parent(String text) {
      this.text = text;
    }
  }

  public static class Child extends Parent {
    public Child(String text) {
      super(text);
    }
  }

  public static class Odd implements Near {
    public static Object primitive() {
      return int.class;
    }

    public static Object child() {
      return new Child("made");
    }

    public static Object caught() {
      return "caught";
    }

    @Override
    public Object name() {
      return Near.super.name();
    }
  }

  @Test
  public void constClassOfAPrimitive() {
    assertEquals(Integer.TYPE, Odd.primitive());
  }

  @Test
  public void inheritedConstructor() {
    assertEquals("made", ((Child) Odd.child()).text);
  }

  @Test
  public void handlerOfAnAbsentClass() {
    assertEquals("caught", Odd.caught());
  }

  @Test
  public void superMethodOfAnIndirectInterface() {
    assertEquals("far", new Odd().name());
  }
}
