package dev.tapsight.jvm.link;

import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The device's services extend the `Default` classes of Android's binder interfaces, which answer null to everything.
 * A phone answers with an empty collection, and callers count on that. This makes the `Default` classes do the same.
 */
final class EmptyAnswers {
  private static final String SLICE = "android/content/pm/ParceledListSlice";
  private static final Map<String, String> COLLECTIONS =
      Map.of("Ljava/util/List;", "java/util/ArrayList", "Ljava/util/Map;", "java/util/HashMap");

  private EmptyAnswers() {}

  static void apply(ClassNode node) {
    if (node.interfaces.stream().noneMatch(service -> node.name.equals(service + "$Default"))) {
      return;
    }
    for (MethodNode method : node.methods) {
      String result = Type.getReturnType(method.desc).getDescriptor();
      if (COLLECTIONS.containsKey(result)) {
        method.instructions.clear();
        method.visitTypeInsn(Opcodes.NEW, COLLECTIONS.get(result));
        method.visitInsn(Opcodes.DUP);
        method.visitMethodInsn(Opcodes.INVOKESPECIAL, COLLECTIONS.get(result), "<init>", "()V", false);
        endWithReturn(method);
      } else if (result.equals("L" + SLICE + ";")) {
        method.instructions.clear();
        method.visitMethodInsn(Opcodes.INVOKESTATIC, SLICE, "emptyList", "()" + result, false);
        endWithReturn(method);
      } else if (result.startsWith("[L")) {
        method.instructions.clear();
        method.visitInsn(Opcodes.ICONST_0);
        method.visitTypeInsn(Opcodes.ANEWARRAY, Type.getType(result).getElementType().getInternalName());
        endWithReturn(method);
      }
    }
  }

  private static void endWithReturn(MethodNode method) {
    method.visitInsn(Opcodes.ARETURN);
    method.localVariables = null;
    method.maxStack = 2;
  }
}
