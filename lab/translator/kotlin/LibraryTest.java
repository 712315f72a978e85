package sweep;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.IntStream;
import kotlin.collections.CollectionsKt;
import kotlin.ranges.IntRange;
import kotlin.sequences.Sequence;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/**
 * Kotlin publishes no tests, so this calls its library's functions with seeded arguments. A test's name has the hash
 * of the answers, and a function that answers differently after translation therefore loses its test.
 */
@RunWith(Parameterized.class)
public class LibraryTest {
  private static final String CLASSES = "collections.ArraysKt collections.CollectionsKt collections.MapsKt "
      + "collections.SetsKt collections.unsigned.UArraysKt comparisons.ComparisonsKt math.MathKt ranges.RangesKt "
      + "sequences.SequencesKt text.StringsKt text.UStringsKt time.Duration time.DurationKt UnsignedKt NumbersKt";
  private static final int CALLS = 12;
  private static final int MOST_ITEMS = 30;

  public LibraryTest(String name) {}

  @Test
  public void answers() {}

  @Parameterized.Parameters(name = "{0}")
  public static Iterable<String> names() throws ReflectiveOperationException {
    TreeSet<String> names = new TreeSet<>();
    for (String name : CLASSES.split(" ")) {
      for (Class<?> part = Class.forName("kotlin." + name); part != Object.class; part = part.getSuperclass()) {
        for (Method method : part.getDeclaredMethods()) {
          if (Modifier.isStatic(method.getModifiers()) && !method.getName().matches(".*(andom|shuffle|\\$).*")) {
            String parameters = List.of(method.getParameterTypes()).toString();
            names.add(name + "." + method.getName() + parameters + " " + answersOf(method).hashCode());
          }
        }
      }
    }
    return names;
  }

  private static String answersOf(Method method) throws IllegalAccessException {
    method.setAccessible(true);
    Random random = new Random(method.getName().hashCode());
    StringBuilder answers = new StringBuilder();
    for (int call = 0; call < CALLS; call++) {
      Object[] arguments = new Object[method.getParameterCount()];
      for (int i = 0; i < arguments.length; i++) {
        arguments[i] = make(method.getGenericParameterTypes()[i], method.getParameterTypes()[i], random);
      }
      try {
        answers.append(show(method.invoke(null, arguments))).append(show(arguments));
      } catch (InvocationTargetException thrown) {
        answers.append(thrown.getCause().getClass());
      } catch (RuntimeException thrownLazily) {
        answers.append(thrownLazily.getClass());
      }
    }
    return answers.toString();
  }

  private static Object make(Type generic, Class<?> type, Random random) {
    int small = random.nextInt(7) - 1;
    List<Object> items = new ArrayList<>(random.ints(small + 1, -3, 9).boxed().toList());
    if (type.isArray()) {
      Object array = Array.newInstance(type.getComponentType(), items.size());
      IntStream.range(0, items.size()).forEach(i -> Array.set(array, i, make(null, type.getComponentType(), random)));
      return array;
    }
    if (type.getName().startsWith("kotlin.jvm.functions.") && generic instanceof ParameterizedType function) {
      Type result = function.getActualTypeArguments()[function.getActualTypeArguments().length - 1];
      Type raw = result instanceof ParameterizedType full ? full.getRawType() : result;
      Class<?> made = raw instanceof Class<?> known ? known : Object.class;
      return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type},
          (proxy, method, given) -> make(result, made, new Random(show(given).hashCode() * 7919L + small)));
    }
    return switch (type.getSimpleName().toLowerCase()) {
      case "boolean" -> small % 2 == 0;
      case "byte" -> (byte) (small * 50);
      case "short" -> (short) (small * 9000);
      case "char", "character" -> "aB 1,\né".charAt(small + 1);
      case "int", "integer", "object", "comparable" -> small;
      case "long" -> small * (random.nextBoolean() ? 1L : 0x123456789abcL);
      case "float" -> small == 5 ? Float.NaN:
        small / 2f;
      case "double" -> small == 5 ? Double.NaN:
        small / 2d;
      case "string", "charsequence" -> List.of("", "a", "-12", "1.5", " aB,a\n b ", "PT1H", "a,1").get(small + 1);
          case "appendable", "stringbuilder" -> new StringBuilder("ab"); case "iterable", "collection", "list" -> items;
          case "set" -> new LinkedHashSet<>(items); case "map" -> new LinkedHashMap<>(Map.of(small, 1));
          case "sequence" -> CollectionsKt.asSequence(items);
          case "intrange", "intprogression", "closedrange" -> new IntRange(small, random.nextInt(5));
          case "comparator" -> Comparator.comparing(LibraryTest::show);
          default -> type.isEnum() ? type.getEnumConstants()[random.nextInt(type.getEnumConstants().length)]:
        null;
    };
  }

  private static String show(Object value) {
    if (value != null && value.getClass().isArray()) {
      return show(IntStream.range(0, Array.getLength(value)).mapToObj(i -> Array.get(value, i)).iterator());
    } else if (value instanceof Iterable<?> items) {
      return show(items.iterator());
    } else if (value instanceof Sequence<?> items) {
      return show(items.iterator());
    } else if (value instanceof Iterator<?> items) {
      List<String> shown = new ArrayList<>();
      while (shown.size() < MOST_ITEMS && items.hasNext()) {
        shown.add(show(items.next()));
      }
      return shown.toString();
    } else if (value instanceof Proxy || value instanceof Comparator) {
      return "function";
    }
    return String.valueOf(value).replaceAll("[\\w.$/]+@\\p{XDigit}+", "object");
  }
}
