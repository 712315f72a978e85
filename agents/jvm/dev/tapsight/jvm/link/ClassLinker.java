package dev.tapsight.jvm.link;

import java.lang.invoke.MethodType;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.robolectric.internal.bytecode.ShadowInfo;

/**
 * Robolectric's jar sends each of Android's methods through an invokedynamic, which looks for a shadow when it first
 * runs. That takes seconds of each start. This decides it once: only the calls that have a shadow stay dynamic.
 */
final class ClassLinker {
  private static final String BOOTSTRAP_CLASS = "org/robolectric/internal/bytecode/InvokeDynamicSupport";
  /** Android has an overload for each kind of array, and Java only this one. */
  private static final String ARRAY_COPY = "(Ljava/lang/Object;ILjava/lang/Object;II)V";
  private static final String STATIC_INITIALIZER = "__staticInitializer__";

  private final ClassNode node;
  private final Shadows shadows;
  private final Replacements replacements;
  private final Class<?> shadowedClass;
  private final ShadowInfo shadow;
  private final Map<String, MethodNode> methods = new HashMap<>();

  /** `shadowedClass` is null if the class has no shadow. */
  ClassLinker(ClassNode node, Class<?> shadowedClass, Shadows shadows, Replacements replacements) {
    this.node = node;
    this.shadows = shadows;
    this.replacements = replacements;
    this.shadowedClass = shadowedClass;
    shadow = shadowedClass == null ? null : shadows.shadowOf(shadowedClass);
    node.methods.forEach(method -> methods.put(method.name + method.desc, method));
  }

  /** Adds each replacement that it uses to `used`. */
  void link(boolean inheritsInitializer, Set<String> used) {
    for (MethodNode method : methods.values()) {
      for (AbstractInsnNode instruction : method.instructions.toArray()) {
        if (instruction instanceof InvokeDynamicInsnNode call && "bootstrapIntrinsic".equals(call.bsm.getName())) {
          linkSystemCall(method, call);
        } else if (instruction instanceof MethodInsnNode call && "java/lang/System".equals(call.owner)
            && "arraycopy".equals(call.name)) {
          call.desc = ARRAY_COPY;
        } else if (instruction instanceof MethodInsnNode call
            && (call.owner.startsWith("java/") || call.owner.startsWith("sun/"))) {
          MethodInsnNode replacement = replacements.findCall(call.getOpcode(), call.owner, call.name, call.desc);
          if (replacement != null) {
            used.add(replacement.owner + "." + replacement.name + replacement.desc);
            method.instructions.set(call, replacement);
          }
        }
      }
    }
    for (MethodNode method : methods.values()) {
      for (AbstractInsnNode instruction : method.instructions.toArray()) {
        if (instruction instanceof InvokeDynamicInsnNode call && BOOTSTRAP_CLASS.equals(call.bsm.getOwner())
            && call.bsmArgs.length == 2) {
          linkMethod(method, call, used);
        }
      }
    }
    if (methods.containsKey(STATIC_INITIALIZER + "()V") && !hasShadowMethod(STATIC_INITIALIZER, "()V")) {
      MethodNode initializer = methods.get("<clinit>()V");
      initializer.instructions.clear();
      initializer.visitMethodInsn(Opcodes.INVOKESTATIC, node.name, STATIC_INITIALIZER, "()V", false);
      initializer.visitInsn(Opcodes.RETURN);
    }
    // This method gives each new object its shadow.
    MethodNode shadowInitializer = methods.get("$$robo$init()V");
    if (shadowInitializer != null && shadow == null && inheritsInitializer) {
      node.methods.remove(shadowInitializer);
      node.methods.remove(methods.get("$$robo$getData()Ljava/lang/Object;")); // The superclass holds the shadow.
    } else if (shadowInitializer != null && shadow == null) {
      shadowInitializer.instructions.clear();
      shadowInitializer.visitInsn(Opcodes.RETURN);
    }
  }

  /** Robolectric would give Android a clock that stands still. */
  private static void linkSystemCall(MethodNode method, InvokeDynamicInsnNode call) {
    if ("java.lang.System".equals(call.bsmArgs[0])
        && Set.of("nanoTime", "currentTimeMillis", "arraycopy").contains(call.name)) {
      String descriptor = "arraycopy".equals(call.name) ? ARRAY_COPY : call.desc;
      method.instructions.set(
          call, new MethodInsnNode(Opcodes.INVOKESTATIC, "java/lang/System", call.name, descriptor));
    }
  }

  private void linkMethod(MethodNode method, InvokeDynamicInsnNode call, Set<String> used) {
    Handle original = (Handle) call.bsmArgs[0];
    boolean isNative = call.bsmArgs[1].equals(1);
    MethodInsnNode direct = replacements.find(node.name, call.name, call.desc);
    if (direct != null) {
      used.add(direct.owner + "." + direct.name + direct.desc);
    } else if (hasShadowMethod(call.name, original.getDesc())) {
      return;
    } else if (isNative && (shadow != null && shadow.callNativeMethodsByDefault || hasNativeCode())) {
      direct = callOwn(method, "$$robo$$" + call.name + "$nativeBinding", original.getDesc());
    } else if (shadow == null && call.name.equals(method.name)) {
      inline(method, methods.get(original.getName() + original.getDesc()));
      return;
    } else {
      direct = callOwn(method, original.getName(), original.getDesc());
    }
    if (Type.getReturnType(direct.desc) == Type.VOID_TYPE && Type.getReturnType(call.desc) != Type.VOID_TYPE) {
      method.instructions.insert(call, new InsnNode(Opcodes.ACONST_NULL));
    }
    method.instructions.set(call, direct);
  }

  /** Gives a method its own body back, which also keeps Robolectric's names out of stack traces. */
  private void inline(MethodNode method, MethodNode original) {
    method.instructions = original.instructions;
    method.tryCatchBlocks = original.tryCatchBlocks;
    method.localVariables = null;
    method.maxLocals = original.maxLocals;
    method.maxStack = original.maxStack;
    method.visibleParameterAnnotations = original.visibleParameterAnnotations;
    node.methods.remove(original);
  }

  private MethodInsnNode callOwn(MethodNode caller, String name, String descriptor) {
    boolean isStatic = (caller.access & Opcodes.ACC_STATIC) != 0;
    return new MethodInsnNode(isStatic ? Opcodes.INVOKESTATIC : Opcodes.INVOKESPECIAL, node.name, name, descriptor);
  }

  private boolean hasNativeCode() {
    return Shadows.NATIVE_CLASSES.contains(node.name.replace('/', '.'));
  }

  private boolean hasShadowMethod(String name, String descriptor) {
    if (shadow == null) {
      return false;
    }
    try {
      Class<?>[] parameters = MethodType.fromMethodDescriptorString(descriptor, null).parameterArray();
      return shadows.shadowMethod(shadowedClass, name, parameters) != null;
    } catch (TypeNotPresentException | LinkageError absent) {
      return false; // The method or its shadow names a class that this Android lacks, so Robolectric cannot call it.
    }
  }
}
