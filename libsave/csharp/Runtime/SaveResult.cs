using System;

namespace LibSave
{
    /// <summary>The same as savetool's exit code.</summary>
    public enum SaveStatus
    {
        /// <summary>Done, valid, or no differences.</summary>
        Yes = 0,
        /// <summary>Refused, invalid, or different.</summary>
        No = 1,
        /// <summary>The job could not be done.</summary>
        Error = 2,
    }

    /// <summary>What a call did. It holds nothing that must be freed.</summary>
    public sealed class SaveResult
    {
        public SaveStatus Status { get; }
        /// <summary>The JSON report that savetool prints with --json.</summary>
        public string Report { get; }
        /// <summary>The new save of Migrate, Set or Redact. Null unless the status is Yes.</summary>
        public byte[] Bytes { get; }
        /// <summary>The trace of Migrate's steps, for savetool replay. Null for other calls.</summary>
        public byte[] Trace { get; }

        internal SaveResult(NativeHandle result)
        {
            using (result)
            {
                UIntPtr size;
                Status = (SaveStatus)Native.save_result_status(result);
                Report = System.Text.Encoding.UTF8.GetString(Native.Copy(Native.save_result_report(result, out size), size));
                Bytes = Native.Copy(Native.save_result_bytes(result, out size), size);
                Trace = Native.Copy(Native.save_result_trace(result, out size), size);
            }
        }

        /// <summary>Returns this result, or throws unless its status is Yes.</summary>
        public SaveResult OrThrow() => Status == SaveStatus.Yes ? this : throw new SaveException(this);
    }

    /// <summary>Thrown by OrThrow. Its message is the result's JSON report.</summary>
    public sealed class SaveException : Exception
    {
        public SaveResult Result { get; }

        internal SaveException(SaveResult result) : base(result.Report)
        {
            Result = result;
        }
    }
}
