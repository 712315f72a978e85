package cases;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.lang.annotation.Annotation;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.junit.Test;

/** Much of this is bait for R8, which inlines constructors, merges classes and unboxes enums. */
public class ClassesTest {
  public static volatile int zero;

  interface Named {
    List<String> TITLES = new ArrayList<>(List.of("Dr"));

    static String title() {
      return TITLES.get(zero);
    }

    private String spaced(String name) {
      return title() + " " + name;
    }

    default String name() {
      return spaced("Who");
    }
  }

  interface Person extends Named {}

  static class Base implements Person {
    final long number;

    Base(long number) {
      this.number = number;
    }
  }

  static class Left extends Base {
    Left(long number) {
      super(number);
    }

    @Override
    public String name() {
      return super.name() + " left";
    }
  }

  static class Right extends Base implements Person {
    final String side;

    Right(long number, String side) {
      super(number);
      this.side = side;
    }

    @Override
    public String name() {
      return super.name() + side;
    }
  }

  static class Guest implements Person {
    @Override
    public String name() {
      return Person.super.name() + "?";
    }
  }

  enum Sign {
    PLUS {
      @Override
      int apply(int n) {
        return n;
      }
    },
    MINUS {
      @Override
      int apply(int n) {
        return -n;
      }
    };

    abstract int apply(int n);
  }

  record Point(int x, double y) {}

  @Retention(RetentionPolicy.RUNTIME)
  public @interface Mark {
    char[] letters() default {'a'};

    Class<?> type() default int.class;
  }

  public class Inner {
    public Inner(@Mark(type = void.class) String first, String second) {}
  }

  @Test
  public void defaultAndInheritedMethods() {
    List<Named> all = new ArrayList<>(List.of(new Left(zero), new Right(zero + 1, "!"), new Guest(), new Base(2)));
    all.sort(Comparator.comparing(Named::name).reversed());
    assertEquals("[Dr Who?, Dr Who!, Dr Who left, Dr Who]", all.stream().map(Named::name).toList().toString());
    assertEquals(1, ((Base) all.get(1)).number);
  }

  @Test
  public void enumsRecordsAndLambdas() {
    int n = zero + 3;
    List<Supplier<Object>> all = new ArrayList<>();
    all.add(() -> Sign.valueOf("MINUS").apply(n));
    all.add(() -> Sign.values()[zero].apply(n));
    all.add(() -> new Point(n, 1).equals(new Point(3, 1)));
    assertEquals("[-3, 3, true]", all.stream().map(Supplier::get).toList().toString());
  }

  @Test
  public void methodHandles() throws Throwable {
    MethodType type = MethodType.methodType(long.class, long.class, long.class);
    assertEquals(4L, (long) MethodHandles.lookup().findStatic(Math.class, "max", type).invokeExact(3L, 4L));
  }

  /** The constructor has a first parameter that the source does not show. */
  @Test
  public void annotationsStayWithTheirParameters() {
    Annotation[][] all = Inner.class.getConstructors()[0].getParameterAnnotations();
    assertEquals("0 1 0", all[0].length + " " + all[1].length + " " + all[2].length);
    assertTrue(all[1][0] instanceof Mark mark && mark.type() == void.class&& mark.letters()[0] == 'a');
  }
}
