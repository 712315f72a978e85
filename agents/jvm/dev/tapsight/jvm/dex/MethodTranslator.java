package dev.tapsight.jvm.dex;

import com.android.tools.smali.dexlib2.Opcode;
import com.android.tools.smali.dexlib2.iface.Method;
import com.android.tools.smali.dexlib2.iface.MethodImplementation;
import com.android.tools.smali.dexlib2.iface.instruction.Instruction;
import com.android.tools.smali.dexlib2.iface.instruction.OneRegisterInstruction;
import com.android.tools.smali.dexlib2.iface.instruction.SwitchElement;
import com.android.tools.smali.dexlib2.iface.instruction.SwitchPayload;
import com.android.tools.smali.dexlib2.iface.instruction.TwoRegisterInstruction;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodNode;

/**
 * Translates one method, instruction by instruction. It runs over the code without output until it knows the registers
 * at each jump's target, and then once more to write. The result needs the JVM's verifier to be off, as does the code
 * of R8, which calls a superclass's constructor in place of the class's own.
 */
final class MethodTranslator {
  private static final MethodVisitor NO_OUTPUT = new MethodVisitor(Opcodes.ASM9) {};

  private final ControlFlow flow;
  private final DexClasses classes;
  private final boolean marksCuts;
  private final Registers registers;
  private final Operations operations;
  private final Value[][] entries;
  private final Label[] labels;
  private final BitSet unvisited = new BitSet();
  /** For the handlers that do not take their exception from the stack. */
  private final Map<Integer, Label> discardingHandlers = new TreeMap<>();

  private MethodTranslator(Method method, DexClasses classes, Parents parents, boolean marksCuts) {
    this.classes = classes;
    this.marksCuts = marksCuts;
    MethodImplementation body = method.getImplementation();
    flow = new ControlFlow(body);
    registers = new Registers(body.getRegisterCount());
    operations = new Operations(flow, registers, classes, method, parents, marksCuts);
    entries = new Value[flow.instructions.size()][];
    labels = new Label[entries.length];
    boolean isStatic = (method.getAccessFlags() & Opcodes.ACC_STATIC) != 0;
    int register = body.getRegisterCount() - (isStatic ? 0 : 1);
    List<? extends CharSequence> parameters = method.getParameterTypes();
    for (CharSequence type : parameters) {
      register -= Operations.widthOf(type);
    }
    if (!isStatic) {
      registers.addParameter(register ++, Value.ofType(method.getDefiningClass()));
    }
    for (CharSequence type : parameters) {
      registers.addParameter(register, Value.ofType(type.toString()));
      register += Operations.widthOf(type);
    }
  }

  static void translate(Method method, DexClasses classes, Parents parents, MethodNode output) {
    new MethodTranslator(method, classes, parents, false).write(output);
    DeadStores.remove(output);
  }

  /** Writes a NOP wherever the stack is empty, for {@link Splitter}. */
  static void translateWithCuts(Method method, DexClasses classes, Parents parents, MethodNode output) {
    new MethodTranslator(method, classes, parents, true).write(output);
  }

  private void write(MethodNode output) {
    reach(0);
    registers.code = NO_OUTPUT;
    while (!flow.targets.isEmpty() && !unvisited.isEmpty()) {
      int start = unvisited.nextSetBit(0);
      unvisited.clear(start);
      translateBlock(start);
    }
    registers.code = output;
    for (int start = 0; start < entries.length; start++) {
      if (entries[start] != null) {
        output.visitLabel(labelOf(start));
        translateBlock(start);
      }
    }
    discardingHandlers.forEach((target, label) -> {
      output.visitLabel(label);
      output.visitInsn(Opcodes.POP);
      output.visitJumpInsn(Opcodes.GOTO, labelOf(target));
    });
    output.visitMaxs(operations.stackSize(), registers.localCount());
  }

  private void translateBlock(int start) {
    registers.values = entries[start].clone();
    for (int index = start;; index++) {
      if (index > start && flow.targets.get(index)) {
        reach(index);
        return;
      }
      if (marksCuts && flow.instructions.get(index).getOpcode() != Opcode.MOVE_EXCEPTION) {
        registers.code.visitInsn(Opcodes.NOP);
      }
      if (flow.lines[index] > 0) {
        Label line = new Label();
        registers.code.visitLabel(line);
        registers.code.visitLineNumber(flow.lines[index], line);
      }
      if (!translate(index)) {
        return;
      }
    }
  }

  /** Returns whether the next instruction can follow. */
  private boolean translate(int index) {
    Instruction instruction = flow.instructions.get(index);
    Opcode opcode = instruction.getOpcode();
    if (Operations.isBetween(opcode, Opcode.GOTO, Opcode.GOTO_32)) {
      registers.code.visitJumpInsn(Opcodes.GOTO, reach(flow.targetOf(index)));
    } else if (Operations.isBetween(opcode, Opcode.IF_EQ, Opcode.IF_LEZ)) {
      branch(instruction, flow.targetOf(index));
    } else if (opcode == Opcode.PACKED_SWITCH || opcode == Opcode.SPARSE_SWITCH) {
      select(index);
    } else {
      return operations.translate(index, protect(index)) && opcode.canContinue();
    }
    return opcode.canContinue();
  }

  /**
   * Returns the range that the instruction's handlers protect, or null. It covers only the JVM instruction that can
   * throw. The collector would otherwise assume that a handler can be reached before its locals are set.
   */
  private Label[] protect(int index) {
    ControlFlow.Handler[] handlers = flow.handlersOf(index);
    Label[] range = handlers.length == 0 ? null : new Label[] {new Label(), new Label()};
    for (ControlFlow.Handler handler : handlers) {
      // Android skips such a handler, where the JVM would throw NoClassDefFoundError.
      if (handler.type() != null && classes.isAbsentFromAndroid(handler.type())) {
        continue;
      }
      Label target = reach(handler.target());
      if (flow.instructions.get(handler.target()).getOpcode() != Opcode.MOVE_EXCEPTION) {
        target = discardingHandlers.computeIfAbsent(handler.target(), key -> new Label());
      }
      String type = handler.type() == null ? null : DexClasses.internalName(handler.type());
      registers.code.visitTryCatchBlock(range[0], range[1], target, type);
    }
    return range;
  }

  private void branch(Instruction instruction, int target) {
    int left = ((OneRegisterInstruction) instruction).getRegisterA();
    int kinds = registers.values[left].kinds();
    int comparison = instruction.getOpcode().ordinal() - Opcode.IF_EQ.ordinal();
    int opcode;
    if (instruction instanceof TwoRegisterInstruction pair) {
      boolean isInt = (kinds & registers.values[pair.getRegisterB()].kinds() & Value.INT) != 0;
      registers.load(left, isInt ? Value.INT : Value.OBJECT);
      registers.load(pair.getRegisterB(), isInt ? Value.INT : Value.OBJECT);
      opcode = (isInt ? Opcodes.IF_ICMPEQ : Opcodes.IF_ACMPEQ) + comparison;
    } else {
      boolean isInt = (kinds & Value.INT) != 0;
      registers.load(left, isInt ? Value.INT : Value.OBJECT);
      opcode =
          (isInt ? Opcodes.IFEQ : Opcodes.IFNULL) + comparison - (Opcode.IF_EQZ.ordinal() - Opcode.IF_EQ.ordinal());
    }
    registers.code.visitJumpInsn(opcode, reach(target));
  }

  private void select(int index) {
    List<? extends SwitchElement> cases = ((SwitchPayload) flow.payloadOf(index)).getSwitchElements();
    int[] keys = new int[cases.size()];
    Label[] targets = new Label[keys.length];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = cases.get(i).getKey();
      targets[i] = reach(flow.targetOf(index, cases.get(i).getOffset()));
    }
    Instruction instruction = flow.instructions.get(index);
    registers.load(((OneRegisterInstruction) instruction).getRegisterA(), Value.INT);
    if (instruction.getOpcode() == Opcode.PACKED_SWITCH && keys.length > 0) {
      registers.code.visitTableSwitchInsn(keys[0], keys[keys.length - 1], reach(index + 1), targets);
    } else {
      registers.code.visitLookupSwitchInsn(reach(index + 1), keys, targets);
    }
  }

  /** Notes that control goes to the target with the current registers. */
  private Label reach(int target) {
    Value[] known = entries[target];
    if (known == null) {
      entries[target] = registers.values.clone();
      unvisited.set(target);
    }
    for (int i = 0; known != null && i < known.length; i++) {
      Value merged = known[i].merge(registers.values[i]);
      if (!merged.equals(known[i])) {
        known[i] = merged;
        unvisited.set(target);
      }
    }
    return labelOf(target);
  }

  private Label labelOf(int index) {
    if (labels[index] == null) {
      labels[index] = new Label();
    }
    return labels[index];
  }
}
