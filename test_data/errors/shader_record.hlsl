// flags: --stage fragment
struct Record { float4 color; };
[[vk::shader_record_ext]] ConstantBuffer<Record> record;

float4 main() : SV_Target { return record.color; } // error: wrong-stage
