export { AliasType, DATA, RICH_DATA, RICH_DATA_KEY, unalias } from './alias.ts';
export { annotate } from './annotate.ts';
export { ArrayType, CollectionType, TupleType } from './arrays.ts';
export {
  ANY,
  AnyType,
  DefaultType,
  RuntimeType,
  TypeReferenceType,
  UNDEF,
  UNIT,
  UndefType,
  UnitType,
} from './basic.ts';
export { builtinType, builtinTypeNames } from './builtin.ts';
export { CallableType, acceptsArguments, acceptsLambda, callableType } from './callable.ts';
export { CatalogEntryType, ClassType, ResourceType } from './catalog-entries.ts';
export { commonType } from './common.ts';
export { IterableType, IteratorType, SensitiveType, TypeType } from './containers.ts';
export { declareType, resolveDeclared, typeSetMember } from './declare.ts';
export { formatValue, quote } from './format.ts';
export { HashType, StructType, type StructMember } from './hashes.ts';
export { inferDetailedType, inferType, typeLabel } from './infer.ts';
export { InitType } from './init.ts';
export { interpretType, parseType } from './interpret.ts';
export { assertInstance, describeMismatch, describeTypeMismatch, findMismatch } from './mismatch.ts';
export { ObjectTypeExtension } from './object-extension.ts';
export { LOOKUP_CONTEXT, ObjectType } from './object-type.ts';
export { callMember, createObject, createObjectFromHash } from './objects.ts';
export { TypeArgumentError, parameterize } from './parameterize.ts';
export { FloatType, IntegerType, NumericType, RangeType, TimespanType, TimestampType } from './ranges.ts';
export { BinaryType, UriType } from './rich.ts';
export { BooleanType, ScalarDataType, ScalarType } from './scalars.ts';
export { describeSignatures, type Signature } from './signatures.ts';
export { EnumType, PatternType, RegexpType, StringType } from './strings.ts';
export { TypeSetType } from './type-set.ts';
export { PType, generalize, isAssignable, isEquivalent, type TypeResolver } from './type.ts';
export { NotUndefType, OptionalType, VariantType, variantOf } from './unions.ts';
export { SemVerRangeType, SemVerType } from './versions.ts';
