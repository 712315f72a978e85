package dev.tapsight.jvm.dex;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Cuts a method that is too long for the JVM into parts, which it then calls in a loop. The locals pass between them in
 * an array for each kind. A part takes the number of the label to go to, and returns that of the next.
 */
final class Splitter {
  private static final int PART_INSTRUCTIONS = 2000;
  /** Int, long, float, double and object, as the JVM orders its instructions. */
  private static final int KINDS = 5;
  private static final int[] ARRAY_CODES = {Opcodes.T_INT, Opcodes.T_LONG, Opcodes.T_FLOAT, Opcodes.T_DOUBLE};
  private static final String PART_DESCRIPTOR = "(I[I[J[F[D[Ljava/lang/Object;)I";
  private static final int PART_PARAMETERS = 1 + KINDS;

  private final MethodNode method;
  private final Type result;
  private final int exceptionLocal;
  private final int resultLocal;
  private final LabelNode end = new LabelNode();
  /** The labels that are jumped to. The method's start is 0. */
  private final Map<LabelNode, Integer> numbers = new LinkedHashMap<>();

  private Splitter(MethodNode method) {
    this.method = method;
    result = Type.getReturnType(method.desc);
    exceptionLocal = method.maxLocals;
    resultLocal = exceptionLocal + 1;
  }

  /** The method must have a NOP wherever it may be cut. Returns the parts, whose names start with the prefix. */
  static List<MethodNode> split(MethodNode method, String owner, boolean inInterface, String prefix) {
    Splitter splitter = new Splitter(method);
    List<MethodNode> parts = new ArrayList<>();
    for (List<AbstractInsnNode> code : splitter.cut()) {
      parts.add(splitter.writePart(code, prefix + parts.size()));
    }
    splitter.writeLoop(parts, owner, inInterface);
    return parts;
  }

  private List<List<AbstractInsnNode>> cut() {
    for (LabelNode handler : method.tryCatchBlocks.stream().map(block -> block.handler).distinct().toList()) {
      method.instructions.insert(handler, new VarInsnNode(Opcodes.ALOAD, exceptionLocal));
    }
    List<List<AbstractInsnNode>> parts = new ArrayList<>();
    List<AbstractInsnNode> part = startPart(parts, new LabelNode(), 0);
    int line = 0;
    for (AbstractInsnNode instruction : method.instructions) {
      int opcode = instruction.getOpcode();
      line = instruction instanceof LineNumberNode number ? number.line : line;
      if (opcode == Opcodes.MONITORENTER) {
        throw new UnsupportedOperationException("a method that is too long for the JVM and takes a lock");
      } else if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
        if (opcode != Opcodes.RETURN) {
          part.add(new VarInsnNode(result.getOpcode(Opcodes.ISTORE), resultLocal));
        }
        part.add(new JumpInsnNode(Opcodes.GOTO, end));
      } else if (opcode != Opcodes.NOP) {
        part.add(instruction);
        DeadStores.targetsOf(instruction).forEach(this::numberOf);
      } else if (part.size() > PART_INSTRUCTIONS) {
        LabelNode next = new LabelNode();
        part.add(new JumpInsnNode(Opcodes.GOTO, next));
        part = startPart(parts, next, line);
      }
    }
    method.tryCatchBlocks.forEach(block -> numberOf(block.handler));
    return parts;
  }

  private List<AbstractInsnNode> startPart(List<List<AbstractInsnNode>> parts, LabelNode start, int line) {
    numberOf(start);
    List<AbstractInsnNode> part = new ArrayList<>(List.of(start));
    if (line > 0) {
      part.add(new LineNumberNode(line, start));
    }
    parts.add(part);
    return part;
  }

  private int numberOf(LabelNode label) {
    return numbers.computeIfAbsent(label, added -> numbers.size());
  }

  private MethodNode writePart(List<AbstractInsnNode> code, String name) {
    int access = Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC;
    MethodNode part = new MethodNode(Opcodes.ASM9, access, name, PART_DESCRIPTOR, null, null);
    Map<LabelNode, LabelNode> labels = new HashMap<>();
    Map<Integer, Integer> kinds = new TreeMap<>();
    for (AbstractInsnNode instruction : code) {
      if (instruction instanceof LabelNode label) {
        labels.put(label, new LabelNode());
      } else if (instruction instanceof VarInsnNode variable) {
        int opcode = variable.getOpcode();
        kinds.put(variable.var, opcode - (opcode >= Opcodes.ISTORE ? Opcodes.ISTORE : Opcodes.ILOAD));
      }
    }
    Set<LabelNode> own = Set.copyOf(labels.keySet());
    kinds.put(exceptionLocal, KINDS - 1);
    kinds.forEach((local, kind) -> {
      pushPlace(part, 1 + kind, local);
      part.visitInsn(Opcodes.IALOAD + kind);
      part.visitVarInsn(Opcodes.ISTORE + kind, PART_PARAMETERS + local);
    });
    LabelNode exit = new LabelNode();
    MethodNode stubs = new MethodNode();
    writeEntry(part, labels, exit);
    for (AbstractInsnNode instruction : code) {
      DeadStores.targetsOf(instruction).forEach(target -> findOrLeave(target, labels, stubs, exit));
      AbstractInsnNode copy = instruction.clone(labels);
      if (copy instanceof VarInsnNode variable) {
        variable.var += PART_PARAMETERS;
      }
      part.instructions.add(copy);
    }
    Map<LabelNode, LabelNode> catchers = new HashMap<>();
    for (TryCatchBlockNode block : method.tryCatchBlocks.stream().filter(block -> own.contains(block.start)).toList()) {
      LabelNode catcher = catchers.computeIfAbsent(
          block.handler, handler -> catchFor(findOrLeave(handler, labels, stubs, exit), stubs));
      part.tryCatchBlocks.add(
          new TryCatchBlockNode(labels.get(block.start), labels.get(block.end), catcher, block.type));
    }
    part.instructions.add(stubs.instructions);
    part.instructions.add(exit);
    kinds.forEach((local, kind) -> {
      pushPlace(part, 1 + kind, local);
      part.visitVarInsn(Opcodes.ILOAD + kind, PART_PARAMETERS + local);
      part.visitInsn(Opcodes.IASTORE + kind);
    });
    part.visitInsn(Opcodes.IRETURN);
    // On the way out, the next label's number lies under a store to an array.
    part.visitMaxs(method.maxStack + 1, PART_PARAMETERS + resultLocal + 2);
    DeadStores.removeEmptyLines(part);
    return part;
  }

  /** Goes to the label that was asked for. If that is another part's, it passes the number on. */
  private void writeEntry(MethodNode part, Map<LabelNode, LabelNode> labels, LabelNode exit) {
    List<LabelNode> entries = numbers.keySet().stream().filter(labels::containsKey).toList();
    LabelNode elsewhere = new LabelNode();
    part.visitVarInsn(Opcodes.ILOAD, 0);
    part.instructions.add(new LookupSwitchInsnNode(elsewhere, entries.stream().mapToInt(numbers::get).toArray(),
        entries.stream().map(labels::get).toArray(LabelNode[] ::new)));
    part.instructions.add(elsewhere);
    part.visitVarInsn(Opcodes.ILOAD, 0);
    part.instructions.add(new JumpInsnNode(Opcodes.GOTO, exit));
  }

  /** The part's copy of the label, or else a stub that leaves the part for it. */
  private LabelNode findOrLeave(LabelNode target, Map<LabelNode, LabelNode> labels, MethodNode stubs, LabelNode exit) {
    return labels.computeIfAbsent(target, foreign -> {
      LabelNode stub = new LabelNode();
      stubs.instructions.add(stub);
      stubs.visitLdcInsn(foreign == end ? -1 : numbers.get(foreign));
      stubs.instructions.add(new JumpInsnNode(Opcodes.GOTO, exit));
      return stub;
    });
  }

  private LabelNode catchFor(LabelNode handler, MethodNode stubs) {
    LabelNode stub = new LabelNode();
    stubs.instructions.add(stub);
    stubs.visitVarInsn(Opcodes.ASTORE, PART_PARAMETERS + exceptionLocal);
    stubs.instructions.add(new JumpInsnNode(Opcodes.GOTO, handler));
    return stub;
  }

  private void writeLoop(List<MethodNode> parts, String owner, boolean inInterface) {
    method.instructions = new InsnList();
    method.tryCatchBlocks.clear();
    int arrays = exceptionLocal;
    for (int kind = 0; kind < KINDS; kind++) {
      method.visitLdcInsn(resultLocal + 1);
      if (kind < ARRAY_CODES.length) {
        method.visitIntInsn(Opcodes.NEWARRAY, ARRAY_CODES[kind]);
      } else {
        method.visitTypeInsn(Opcodes.ANEWARRAY, "java/lang/Object");
      }
      method.visitVarInsn(Opcodes.ASTORE, arrays + kind);
    }
    String receiver = (method.access & Opcodes.ACC_STATIC) == 0 ? "(Ljava/lang/Object;" : "(";
    int local = 0;
    for (Type parameter : Type.getArgumentTypes(receiver + method.desc.substring(1))) {
      pushPlace(method, arrays + kindOf(parameter), local);
      method.visitVarInsn(Opcodes.ILOAD + kindOf(parameter), local);
      method.visitInsn(Opcodes.IASTORE + kindOf(parameter));
      local += parameter.getSize();
    }
    Label loop = new Label();
    method.visitInsn(Opcodes.ICONST_0);
    method.visitLabel(loop);
    for (MethodNode part : parts) {
      for (int kind = 0; kind < KINDS; kind++) {
        method.visitVarInsn(Opcodes.ALOAD, arrays + kind);
      }
      method.visitMethodInsn(Opcodes.INVOKESTATIC, owner, part.name, part.desc, inInterface);
    }
    method.visitInsn(Opcodes.DUP);
    method.visitJumpInsn(Opcodes.IFGE, loop);
    method.visitInsn(Opcodes.POP);
    if (result.getSize() > 0) {
      pushPlace(method, arrays + kindOf(result), resultLocal);
      method.visitInsn(Opcodes.IALOAD + kindOf(result));
    }
    method.visitInsn(result.getOpcode(Opcodes.IRETURN));
    method.visitMaxs(PART_PARAMETERS, arrays + KINDS);
  }

  private static int kindOf(Type type) {
    return type.getOpcode(Opcodes.ILOAD) - Opcodes.ILOAD;
  }

  private static void pushPlace(MethodNode code, int array, int index) {
    code.visitVarInsn(Opcodes.ALOAD, array);
    code.visitLdcInsn(index);
  }
}
