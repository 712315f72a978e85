package dev.tapsight.jvm.link;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/** The methods that some classes mark with {@link Replaces}. */
public final class Replacements {
  private final Map<String, Map<String, List<Method>>> byOwner = new HashMap<>();

  /** Collects the marked methods of these classes. */
  public Replacements(Class<?>... holders) {
    for (Class<?> holder : holders) {
      for (Method method : holder.getDeclaredMethods()) {
        Replaces mark = method.getAnnotation(Replaces.class);
        if (mark != null) {
          byOwner.computeIfAbsent(mark.value().replace('.', '/'), owner -> new HashMap<>())
              .computeIfAbsent(mark.method().isEmpty() ? method.getName() : mark.method(), name -> new ArrayList<>())
              .add(method);
        }
      }
    }
  }

  /** Returns the call that replaces a method, or null. `descriptor` has the receiver as its first parameter. */
  public MethodInsnNode find(String owner, String name, String descriptor) {
    for (Method method : byOwner.getOrDefault(owner, Map.of()).getOrDefault(name, List.of())) {
      if (accepts(method.getParameterTypes(), Type.getArgumentTypes(descriptor))) {
        return new MethodInsnNode(Opcodes.INVOKESTATIC, Type.getInternalName(method.getDeclaringClass()),
            method.getName(), Type.getMethodDescriptor(method));
      }
    }
    return null;
  }

  /** Returns the call that replaces a call instruction, or null. */
  public MethodInsnNode findCall(int opcode, String owner, String name, String descriptor) {
    if (opcode == Opcodes.INVOKESPECIAL || !byOwner.getOrDefault(owner, Map.of()).containsKey(name)) {
      return null;
    }
    return find(
        owner, name, opcode == Opcodes.INVOKESTATIC ? descriptor : "(L" + owner + ";" + descriptor.substring(1));
  }

  /** Each replacement as "HOLDER.NAME(DESCRIPTOR)", sorted. */
  List<String> describe() {
    List<String> all = new ArrayList<>();
    byOwner.values().forEach(names -> names.values().forEach(methods -> methods.forEach(method -> {
      all.add(
          Type.getInternalName(method.getDeclaringClass()) + "." + method.getName() + Type.getMethodDescriptor(method));
    })));
    all.sort(null);
    return all;
  }

  private static boolean accepts(Class<?>[] parameters, Type[] arguments) {
    boolean matches = parameters.length == arguments.length;
    for (int i = 0; matches && i < parameters.length; i++) {
      matches = Type.getType(parameters[i]).equals(arguments[i])
          || parameters[i] == Object.class && arguments[i].getSort() >= Type.ARRAY;
    }
    return matches;
  }
}
