package dev.tapsight.jvm.loader;

import dev.tapsight.jvm.Ending;
import dev.tapsight.jvm.Reports;
import dev.tapsight.jvm.link.Replacements;
import dev.tapsight.jvm.link.Replaces;
import java.util.Deque;
import java.util.List;
import java.util.NoSuchElementException;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;

/** The calls in an app's code that must not reach the JVM's own library, or that Java 17 lacks and Android has. */
public final class Redirects {
  private static final Replacements TABLE = new Replacements(Redirects.class);

  private Redirects() {}

  @Replaces("java.lang.System")
  public static void exit(int status) {
    Ending.exit("it exited with status " + status);
  }

  @Replaces("java.lang.Runtime")
  public static void exit(Runtime runtime, int status) {
    exit(status);
  }

  @Replaces("java.lang.System")
  public static void loadLibrary(String name) {
    load("lib" + name + ".so");
  }

  @Replaces("java.lang.System")
  public static void load(String path) {
    String missing = "way to run native code, such as " + path.substring(path.lastIndexOf('/') + 1);
    Reports.gap(missing);
    throw new UnsatisfiedLinkError("the built-in device has no " + missing);
  }

  @Replaces("java.util.List")
  public static Object getFirst(List<?> list) {
    return nonEmpty(list).get(0);
  }

  @Replaces("java.util.List")
  public static Object getLast(List<?> list) {
    return nonEmpty(list).get(list.size() - 1);
  }

  @Replaces("java.util.List")
  public static Object removeFirst(List<?> list) {
    return list instanceof Deque<?> deque ? deque.removeFirst() : nonEmpty(list).remove(0);
  }

  @Replaces("java.util.List")
  public static Object removeLast(List<?> list) {
    return list instanceof Deque<?> deque ? deque.removeLast() : nonEmpty(list).remove(list.size() - 1);
  }

  @Replaces("java.util.List")
  public static void addFirst(List<Object> list, Object item) {
    list.add(0, item);
  }

  @Replaces("java.util.List")
  public static void addLast(List<Object> list, Object item) {
    list.add(item);
  }

  /** Returns a visitor that redirects the calls in a class of this name. */
  static ClassVisitor apply(String className, ClassVisitor output) {
    boolean buildsOkHttpChain = className.matches("okhttp3\\.(internal\\.connection\\.)?RealCall");
    return new ClassVisitor(Opcodes.ASM9, output) {
      @Override
      public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
        return new MethodVisitor(Opcodes.ASM9, super.visitMethod(access, name, descriptor, signature, thrown)) {
          @Override
          public void visitMethodInsn(int opcode, String owner, String callee, String type, boolean onInterface) {
            MethodInsnNode replacement =
                TABLE.findCall(opcode, owner.replace("java/util/ArrayList", "java/util/List"), callee, type);
            if (buildsOkHttpChain && "okhttp3/OkHttpClient".equals(owner) && "interceptors".equals(callee)) {
              super.visitMethodInsn(Opcodes.INVOKESTATIC, "dev/tapsight/jvm/net/OkHttpInterceptor", "interceptorsOf",
                  "(Ljava/lang/Object;)Ljava/util/List;", false);
            } else if (replacement != null) {
              replacement.accept(mv);
            } else {
              super.visitMethodInsn(opcode, owner, callee, type, onInterface);
            }
          }
        };
      }
    };
  }

  private static List<?> nonEmpty(List<?> list) {
    if (list.isEmpty()) {
      throw Ending.asOnAPhone(new NoSuchElementException());
    }
    return list;
  }
}
