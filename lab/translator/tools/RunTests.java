package tools;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Timer;
import java.util.TimerTask;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/**
 * `RunTests FILE SECONDS CLASS...` writes each class's name as it begins, and for each test its class, its name and why
 * it failed, with tabs between. The process ends if a class takes more than its seconds.
 */
public final class RunTests extends RunListener {
  private final PrintStream results;
  private final String testClass;
  private final Map<String, Integer> repeats = new HashMap<>();
  private String fault = "";

  private RunTests(PrintStream results, String testClass) {
    this.results = results;
    this.testClass = testClass;
  }

  public static void main(String[] arguments) throws IOException {
    PrintStream results = new PrintStream(new FileOutputStream(arguments[0]), true, StandardCharsets.UTF_8);
    Timer timer = new Timer();
    for (String name : List.of(arguments).subList(2, arguments.length)) {
      TimerTask deadline = new TimerTask() {
        @Override
        public void run() {
          Runtime.getRuntime().halt(1);
        }
      };
      timer.schedule(deadline, Long.parseLong(arguments[1]) * 1000);
      results.println(name);
      new RunTests(results, name).run();
      deadline.cancel();
    }
    Runtime.getRuntime().halt(0);
  }

  private void run() {
    try {
      Class<?> found = Class.forName(testClass, false, ClassLoader.getSystemClassLoader());
      if (!Modifier.isAbstract(found.getModifiers())) {
        JUnitCore junit = new JUnitCore();
        junit.addListener(this);
        junit.run(found);
      }
    } catch (ClassNotFoundException | LinkageError | RuntimeException unloadable) {
      results.println(testClass + "\tloading\t" + oneLine(unloadable.toString()));
    }
  }

  @Override
  public void testStarted(Description test) {
    fault = "";
  }

  @Override
  public void testFailure(Failure failure) {
    Throwable cause = failure.getException();
    fault = cause.toString();
    while (cause.getCause() != null) {
      cause = cause.getCause();
      fault = cause + ", in " + fault;
    }
  }

  @Override
  public void testAssumptionFailure(Failure failure) {
    testFailure(failure);
  }

  @Override
  public void testFinished(Description test) {
    String name = oneLine(String.valueOf(test.getMethodName()));
    int repeat = repeats.merge(name, 1, Integer::sum);
    results.println(testClass + "\t" + name + (repeat > 1 ? "#" + repeat : "") + "\t" + oneLine(fault));
  }

  private static String oneLine(String text) {
    return text.substring(0, Math.min(text.length(), 300)).replaceAll("[^ -~]", " ");
  }
}
